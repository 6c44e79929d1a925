import type { Denial, Fit, ResponseClass } from "../api/types";

export const DENIALS: Record<Denial, string> = {
  nsec: "NSEC",
  nsec3: "NSEC3",
  "nsec3-optout": "NSEC3 opt-out",
};

export const KEYS = { "ksk-zsk": "KSK + ZSK", csk: "CSK" } as const;

export const CLASSES: Record<ResponseClass, string> = {
  answer: "Answer",
  dnskey: "DNSKEY",
  "referral-secure": "Secure referral",
  "referral-insecure": "Insecure referral",
  nxdomain: "NXDOMAIN",
  nodata: "NODATA",
};

export const FITS: Record<Fit, string> = {
  whole: "Whole",
  trimmed: "Trimmed",
  tcp: "Needs TCP",
  unsendable: "Unsendable",
};

/** `Object.entries` for a table whose keys are all of one type. */
export function entries<Key extends string, Value>(table: Record<Key, Value>) {
  return Object.entries(table) as [Key, Value][];
}

export function keys<Key extends string>(table: Record<Key, unknown>) {
  return Object.keys(table) as Key[];
}

/** A lone dot is easy to miss. */
export function zoneTitle(origin: string): string {
  return origin === "." ? "The root zone" : origin;
}
