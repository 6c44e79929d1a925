import { expect, test } from "vitest";
import { sortedBy } from "./sorting";

test("a missing value sorts last in both directions", () => {
  expect(sortedBy([3, null, 0, 10], (n) => n)).toEqual([0, 3, 10, null]);
  expect(sortedBy([3, null, 0, 10], (n) => n, true)).toEqual([10, 3, 0, null]);
});

test("numbers inside names sort as numbers", () => {
  expect(sortedBy(["Falcon-1024", "Falcon-512"], (s) => s)).toEqual(["Falcon-512", "Falcon-1024"]);
});
