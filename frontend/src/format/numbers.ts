const LOCALE = "en-US";

/** Rounds to significant digits, but never rounds away digits before the decimal point. */
export function significant(value: number, digits = 3): string {
  if (Math.abs(value) >= 10 ** (digits - 1)) return count(value);
  return value.toLocaleString(LOCALE, { maximumSignificantDigits: digits });
}

export function count(value: number): string {
  return value.toLocaleString(LOCALE, { maximumFractionDigits: 0 });
}

export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

/** A unit, and how many of the base unit (seconds, bytes) it holds. */
export type Unit = { size: number; suffix: string };
export type Scale = (value: number) => Unit;

function largestUnit(steps: readonly (Unit & { from?: number })[], forZero: Unit): Scale {
  return (value) =>
    value === 0
      ? forZero
      : (steps.findLast((step) => Math.abs(value) >= (step.from ?? step.size)) ?? forZero);
}

const SECOND = { size: 1, suffix: "\u00a0s" };
const BYTE = { size: 1, suffix: "\u00a0B" };

export const SECONDS = largestUnit(
  [
    { size: 1e-6, suffix: "\u00a0µs", from: 0 },
    { size: 1e-3, suffix: "\u00a0ms" },
    SECOND,
    { size: 60, suffix: "\u00a0min", from: 120 },
    { size: 3600, suffix: "\u00a0h", from: 2 * 3600 },
    { size: 86400, suffix: "\u00a0days", from: 2 * 86400 },
  ],
  SECOND,
);

export const BYTES = largestUnit(
  [
    BYTE,
    { size: 1e3, suffix: "\u00a0kB" },
    { size: 1e6, suffix: "\u00a0MB" },
    { size: 1e9, suffix: "\u00a0GB" },
    { size: 1e12, suffix: "\u00a0TB" },
  ],
  BYTE,
);

export const TIMES: Scale = () => ({ size: 1, suffix: "×" });
export const PLAIN: Scale = () => ({ size: 1, suffix: "" });

export function scaled(value: number, scale: Scale, digits = 3): string {
  const { size, suffix } = scale(value);
  return significant(value / size, digits) + suffix;
}

export const seconds = (value: number) => scaled(value, SECONDS);
/** For a forecast, where a third digit would claim too much. */
export const roughSeconds = (value: number) => scaled(Math.max(value, 1), SECONDS, 2);
export const milliseconds = (value: number) => seconds(value / 1000);
export const bytes = (value: number) => scaled(value, BYTES);
export const times = (value: number) => scaled(value, TIMES, 2);

/** Message, key and signature sizes matter to the byte. */
export const exactBytes = (value: number) => count(value) + BYTE.suffix;

/** A share from 0 to 1. Only none is "0%" and only all is "100%": one broken name matters. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${(share * 100).toLocaleString(LOCALE, { maximumFractionDigits: 1 })}%`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : significant(p, 2);
}

type Bounded = { value: number; low: number | null; high: number | null };

/** A value and its interval in one unit, rounded to what the interval supports. */
export function withInterval({ value, low, high }: Bounded, scale: Scale) {
  if (low === null || high === null || high <= low) {
    return { value: scaled(value, scale), interval: null };
  }
  const { size, suffix } = scale(value);
  const firstDigitPlace = (of: number) => -Math.floor(Math.log10(of / size));
  // Down to the first digit of the half-width, but between 2 and 3 significant digits.
  const magnitude = firstDigitPlace(value || high);
  const wanted = Math.min(
    Math.max(firstDigitPlace((high - low) / 2), magnitude + 1),
    magnitude + 2,
  );
  const places = Math.min(Math.max(wanted, 0), 20);
  const fixed = (of: number) =>
    (of / size).toLocaleString(LOCALE, {
      minimumFractionDigits: places,
      maximumFractionDigits: places,
    });
  const interval = fixed(low) === fixed(high) ? null : `${fixed(low)}–${fixed(high)}`;
  return { value: fixed(value) + suffix, interval };
}

export function dateTime(iso: string): string {
  return new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
