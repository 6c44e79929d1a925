import { expect, test } from "vitest";
import { type Draft, firstDraft, requestOf } from "./draft";

const request = (patch: Partial<Draft>) =>
  requestOf("z", { ...firstDraft(["mayo-2"], "nsec"), ...patch });

test("pairs and custom sizes join the ticked algorithms", () => {
  const { algorithms } = request({ others: " ed25519 + falcon-512, custom:100:200" });
  expect(algorithms).toEqual(["mayo-2", "ed25519+falcon-512", "custom:100:200"]);
});

test("a mistyped number reaches the API to be refused, and an empty one is left out", () => {
  expect(request({ threads: "1o" }).threads).toBe("1o");
  expect(request({ threads: " " }).threads).toBeUndefined();
  expect(request({ seed: "0" }).seed).toBe(0);
});

test("settings that are out of sight are not sent", () => {
  expect(request({ nsec3_salt: "zz", rtt_ms: "5" })).not.toHaveProperty("nsec3_salt");
  expect(request({ rtt_ms: "5" }).lab).toBeUndefined();
  expect(request({ nsec3_salt: "ab", denials: ["nsec3"] }).nsec3_salt).toBe("ab");
});
