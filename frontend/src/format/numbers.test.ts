import { expect, test } from "vitest";
import { bytes, exactBytes, percent, SECONDS, seconds, TIMES, withInterval } from "./numbers";

const plain = (text: string) => text.replaceAll("\u00a0", " ");

test.each([
  [0, "0 s"],
  [0.0000412, "41.2 µs"],
  [0.41, "410 ms"],
  [41.04, "41 s"],
  [119, "119 s"],
  [1800, "30 min"],
  [9000, "2.5 h"],
  [19.6 * 86400, "19.6 days"],
])("%f seconds read as %s", (value, text) => {
  expect(plain(seconds(value))).toBe(text);
});

test("zone sizes are decimal and rounded, message sizes exact", () => {
  expect(plain(bytes(1_400_000_000))).toBe("1.4 GB");
  expect(plain(exactBytes(15_903))).toBe("15,903 B");
});

test.each([
  [0, "0%"],
  [1 / 6_000_000, "<0.1%"],
  [93 / 1440, "6.5%"],
  [1 - 1 / 6_000_000, ">99.9%"],
  [1, "100%"],
])("a share of %f reads as %s", (share, text) => {
  expect(percent(share)).toBe(text);
});

test.each([
  [3.2147, 3.012, 3.488, "3.2×", "3.0–3.5"],
  [1.0123, 1.002, 1.024, "1.01×", "1.00–1.02"],
  [0.04321, 0.0411, 0.0452, "0.043×", "0.041–0.045"],
  [15321.4, 14100.2, 16400.9, "15,321×", "14,100–16,401"],
  [2, 0.4, 9, "2.0×", "0.4–9.0"],
  [1, 1, 1, "1×", null],
])("%f (%f to %f) is rounded to its interval", (value, low, high, text, interval) => {
  expect(withInterval({ value, low, high }, TIMES)).toEqual({ value: text, interval });
});

test("an interval is in its value's unit", () => {
  const { value, interval } = withInterval({ value: 0.98, low: 0.95, high: 1.02 }, SECONDS);
  expect([plain(value), interval]).toEqual(["980 ms", "950–1,020"]);
});
