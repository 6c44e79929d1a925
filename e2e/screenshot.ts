// Retakes the README's picture: `npm run screenshot`.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chartsDrawn, expect, post, runStudy, test } from "./support/test";

const PICTURE = fileURLToPath(new URL("../docs/report.png", import.meta.url));

test("docs/report.png shows the default study of the built-in root-like zone", async ({
  page,
  api,
}) => {
  const zone = await post(api, "/zones", { sample: "root-like" });
  // The browser stays idle meanwhile, so that it takes nothing from the measurements.
  const id = await runStudy(api, { zone_id: zone.id });
  await page.goto(`/studies/${id}`);
  await chartsDrawn(page);
  const verdicts = await page.locator("#verdicts").boundingBox();
  const height = Math.ceil((verdicts?.y ?? 0) + (verdicts?.height ?? 0)) + 14;
  await page.screenshot({
    path: PICTURE,
    fullPage: true,
    clip: { x: 0, y: 0, width: 1280, height },
  });
  expect(statSync(PICTURE).size).toBeLessThan(300_000);
});
