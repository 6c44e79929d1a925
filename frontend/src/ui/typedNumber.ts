/** What a number field holds: a value, the reason that it has none, or neither when it is empty. */
export type Reading = { value?: number; fault?: string };

export type NumberRules = {
  /** The field takes no fraction. */
  whole?: boolean;
  /** The field's unit. People may type it after the number. */
  unit?: string;
};

/** Each way of writing a number: what it looks like, and which mark begins its fraction. */
const NOTATIONS: readonly (readonly [pattern: RegExp, decimalMark: "." | ","])[] = [
  [/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i, "."],
  // The page writes thousands with a comma, so "1,400" is never read as 1.4.
  [/^[1-9]\d{0,2}([,\s'’_]\d{3})+(\.\d*)?$/, "."],
  [/^[1-9]\d{0,2}([.\s'’_]\d{3})+(,\d+)?$/, ","],
  [/^\d*,\d+$/, ","],
];

/** In a field for whole numbers, this may be a fraction or thousands written with a point. */
const POINT_OR_THOUSANDS = /^[1-9]\d{0,2}\.\d{3}$/;

function withoutUnit(text: string, unit: string): string {
  return unit && text.toLowerCase().endsWith(unit.toLowerCase())
    ? text.slice(0, -unit.length).trim()
    : text;
}

/** Reads a number as people type it, such as "1,232", "1 400", "2,5" or "20 ms". */
export function readNumber(typed: string, { whole, unit = "" }: NumberRules = {}): Reading {
  const text = typed.normalize("NFKC").trim();
  if (!text) return {};
  const negative = /^[-−]/.test(text);
  const digits = withoutUnit(text, unit).replace(/^[-−+]/, "");
  if (whole && POINT_OR_THOUSANDS.test(digits)) {
    const thousands = digits.replace(".", "");
    return {
      fault: `“${text}” could mean ${Number(digits)} or ${thousands}. Leave out the point.`,
    };
  }
  const mark = NOTATIONS.find(([pattern]) => pattern.test(digits))?.[1];
  const groupMarks = mark === "." ? /[,\s'’_]/g : /[.\s'’_]/g;
  const value = Number(digits.replace(groupMarks, "").replace(",", "."));
  if (!mark || !Number.isFinite(value)) {
    const example = whole ? "1400 or 1,400" : "1,400 or 2.5";
    return { fault: `“${text}” is not a number. Write it like ${example}.` };
  }
  if (whole && !Number.isInteger(value)) return { fault: `“${text}” is not a whole number.` };
  return { value: negative && value ? -value : value };
}

/** Says how a number was understood, where its comma or point could be taken the other way. */
export function readBack(typed: string, rules: NumberRules = {}): string | undefined {
  const { value } = readNumber(typed, rules);
  const doubtful = !rules.whole && /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(typed);
  return value !== undefined && doubtful ? `Read as ${value}` : undefined;
}
