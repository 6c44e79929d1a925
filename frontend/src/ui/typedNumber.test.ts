import { expect, test } from "vitest";
import { readBack, readNumber } from "./typedNumber";

test.each([
  ["1232", 1232],
  [" 1,232 ", 1232],
  ["1,400", 1400],
  ["1 400", 1400],
  ["1\u202f400", 1400],
  ["1'400", 1400],
  ["１４００", 1400],
  ["1,000,000.5", 1_000_000.5],
  ["1.000.000", 1_000_000],
  ["1.400,5", 1400.5],
  ["2,5", 2.5],
  ["0,125", 0.125],
  [".5", 0.5],
  ["1e6", 1e6],
  ["−3", -3],
  ["20 MS", 20],
])("%s is read as %d", (typed, value) => {
  expect(readNumber(typed, { unit: "ms" })).toEqual({ value });
});

test.each([
  "1o",
  "1,2,3",
  "14 00",
  "1,400,5",
  "0x10",
  "1k",
  "20 s",
  "ms",
  "-",
  "1e999",
  "Infinity",
])("%s is refused", (typed) => {
  expect(readNumber(typed, { unit: "ms" }).fault).toContain("is not a number");
});

test("a field for whole numbers refuses a fraction, and a point that may mark thousands", () => {
  expect(readNumber("2,5", { whole: true }).fault).toContain("not a whole number");
  expect(readNumber("1.000", { whole: true }).fault).toContain("could mean 1 or 1000");
});

test("an empty field has neither a value nor a fault", () => {
  expect(readNumber("  ")).toEqual({});
});

test("a mark that could be taken the other way is read back", () => {
  expect(readBack("1.400")).toBe("Read as 1.4");
  expect(readBack("1,400")).toBe("Read as 1400");
  expect(readBack("2.5")).toBeUndefined();
});
