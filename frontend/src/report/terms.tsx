import { Tooltip } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./report.module.css";

/** Words that someone who knows DNS and no cryptography may not know, with how each is spelt. */
const TERMS = [
  {
    term: "Post-quantum",
    pattern: /post-quantum|quantum-safe/i,
    meaning:
      "Designed so that a large quantum computer could not forge it. None is known to exist.",
  },
  {
    term: "Classical",
    pattern: /classical/i,
    meaning: "RSA, ECDSA or EdDSA: safe today, but a large quantum computer could forge them.",
  },
  {
    term: "ECDSA",
    pattern: /ECDSA/,
    meaning: "The classical algorithm that most signed zones use. Its signatures are very small.",
  },
  {
    term: "ML-DSA",
    pattern: /ML-DSA/,
    meaning: "NIST's main post-quantum standard (FIPS 204). It is fast, with large signatures.",
  },
  {
    term: "Falcon",
    pattern: /Falcon|FN-DSA/,
    meaning: "A post-quantum algorithm with smaller signatures. NIST calls its version FN-DSA.",
  },
  {
    term: "SLH-DSA",
    pattern: /SLH-DSA|SPHINCS\+/,
    meaning: "A cautious post-quantum design built on hashes. It is slow, with huge signatures.",
  },
  {
    term: "MAYO, SNOVA, UOV",
    pattern: /MAYO|SNOVA|(?:QR-)?UOV/,
    meaning: "Post-quantum candidates with small signatures and large keys.",
  },
  {
    term: "SQIsign",
    pattern: /SQIsign/,
    meaning: "A post-quantum candidate with very small keys and signatures. It is slow.",
  },
  {
    term: "MTL",
    pattern: /MTL/,
    meaning: "Merkle Tree Ladder mode: one large signature covers the zone, so the rest are short.",
  },
  {
    term: "Round",
    pattern: /round[ -]\d/,
    meaning: "A stage of NIST's contest for more algorithms. Sizes can change between rounds.",
  },
  {
    term: "NIST",
    pattern: /NIST/,
    meaning: "The US standards institute that selects post-quantum algorithms.",
  },
  {
    term: "Security category",
    pattern: /security category/,
    meaning: "NIST's scale of strength, from 1 (as hard to break as AES-128) to 5.",
  },
  {
    term: "Old validator",
    pattern: /old validators?/i,
    meaning: "A resolver that checks only RSA, ECDSA and EdDSA signatures, as nearly all do today.",
  },
  {
    term: "Validator",
    pattern: /validators?/i,
    meaning: "A resolver that checks DNSSEC signatures.",
  },
  {
    term: "Algorithm number",
    pattern: /(?:DNSSEC|algorithm) number/,
    meaning: "The code from IANA that names an algorithm in DNSKEY, RRSIG and DS records.",
  },
  {
    term: "KSK",
    pattern: /KSKs?/,
    meaning: "The key that signs the DNSKEY RRset. The parent's DS record points to it.",
  },
  { term: "ZSK", pattern: /ZSKs?/, meaning: "The key that signs the rest of the zone." },
  {
    term: "Compact denial",
    pattern: /compact denial/i,
    meaning: "Denies a name with one NSEC record, signed as the query arrives (RFC 9824).",
  },
  {
    term: "Rollover",
    pattern: /rollovers?/i,
    meaning: "A change of keys. Old and new are published together, so responses grow.",
  },
  { term: "Bogus", pattern: /bogus/, meaning: "Fails validation, so lookups end in SERVFAIL." },
];

const ANY_TERM = new RegExp(
  `\\b(${TERMS.map(({ pattern }) => pattern.source).join("|")})(?!\\w)`,
  "i",
);

/** Keeps a line from breaking between a number and its unit. */
const keepUnits = (text: string) =>
  text.replace(/(?<=\d) (?=(?:[mµ]?s|min|h|[kMG]B)\b)/g, "\u00a0");

/** The terms that these texts use. Paper lists them, since it has no tooltips. */
export const termsIn = (texts: readonly string[]) =>
  TERMS.filter(({ pattern }) => texts.some((text) => pattern.test(text)));

/**
 * Makes a function that marks each term the first time that it meets it. Make one for each
 * rendering of a part of the page, and give it that part's texts in reading order.
 */
export function explainer(): (text: string) => ReactNode {
  const met = new Set<string>();
  return (text) =>
    keepUnits(text)
      .split(ANY_TERM)
      .map((piece, index) => {
        // Splitting at a group puts the matches at the odd positions.
        const [found] = index % 2 ? termsIn([piece]) : [];
        if (!found || met.has(found.term)) return piece;
        met.add(found.term);
        return <Term key={found.term} word={piece} meaning={found.meaning} />;
      });
}

function Term({ word, meaning }: { word: string; meaning: string }) {
  return (
    <Tooltip label={meaning} multiline maw={280} events={{ hover: true, focus: true, touch: true }}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach the meaning too */}
      <dfn className={classes.term} tabIndex={0}>
        {word}
      </dfn>
    </Tooltip>
  );
}
