import { expect, test } from "vitest";
import type { Figure, Report } from "../api/types";
import { sameMachine, timeTrend, zoneDifferences } from "./differences";

const ZONE = { origin: "a.", records: 2, names: 1, delegations: 0, secure_delegations: 0 };

const report = (zone: object, cpu_model = "one") =>
  ({
    zone: { ...ZONE, text_bytes: 9, serial: 1, types: { SOA: 1 }, ...zone },
    machines: [{ cpu_model, cores: 2, threads: 2 }],
    verdicts: [],
  }) as unknown as Report;

test("only what changed in the zone is listed, and an unrecorded fact is called so", () => {
  expect(zoneDifferences(report({}), report({}))).toEqual([]);
  expect(zoneDifferences(report({ serial: null }), report({ types: { SOA: 1, MX: 3 } }))).toEqual([
    { what: "SOA serial", before: "not recorded", after: "1" },
    { what: "MX records", before: "0", after: "3" },
  ]);
});

test("another CPU is another machine", () => {
  expect(sameMachine(report({}), report({}))).toBe(true);
  expect(sameMachine(report({}), report({}, "two"))).toBe(false);
});

test("a time has moved only if the intervals are apart", () => {
  const time = (low: number | null, high: number | null) => ({ value: 1, low, high }) as Figure;
  expect(timeTrend(time(1, 2), time(3, 4))).toBe("slower");
  expect(timeTrend(time(3, 4), time(1, 2))).toBe("faster");
  expect(timeTrend(time(1, 3), time(2, 4))).toBe("inconclusive");
  expect(timeTrend(time(null, null), time(3, 4))).toBe("inconclusive");
});
