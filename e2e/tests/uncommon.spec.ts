import { execFileSync } from "node:child_process";
import { PQZONE } from "../support/stack";
import { chartsDrawn, expect, post, runStudy, section, test } from "../support/test";
import { HEAD, SMALL_ZONE } from "../support/zones";

test("a signed upload is compared with how it is signed today, beside MTL, A+B and size-only", async ({
  page,
  api,
}) => {
  const signing = ["sign", "-", "-a", "rsa-2048", "--denial", "nsec3", "-o", "-"];
  const signed = execFileSync(PQZONE, signing, { input: SMALL_ZONE, stdio: "pipe" });
  const zone = await post(api, "/zones?name=signed.zone", signed);
  const algorithms = ["mtl-sha2-128s", "falcon-512+ecdsa-p256", "custom:100:500"];
  const id = await runStudy(api, { zone_id: zone.id, algorithms, rounds: 1 });
  await page.goto(`/studies/${id}?tab=verdicts`);
  await chartsDrawn(page);
  await expect(section(page, "Verdicts")).toContainText(/RSA-2048.*NSEC3/);
  await expect(section(page, "Side by side").getByRole("row", { name: "MTL" })).toContainText("×");
  await page.getByRole("tab", { name: /^Traffic/ }).click();
  await expect(section(page, "Delivery")).toContainText("ladder");
});

test("a failed study says why", async ({ page, api }) => {
  const origin = `${"a".repeat(57)}.`.repeat(4);
  const zone = await post(api, "/zones?name=long.zone", Buffer.from(`$ORIGIN ${origin}\n${HEAD}`));
  const study = await post(api, "/studies", { zone_id: zone.id, denials: ["nsec3"] });
  await page.goto(`/studies/${study.id}`);
  await expect(page.getByRole("main")).toContainText(/This study failed.*name is too long/);
});
