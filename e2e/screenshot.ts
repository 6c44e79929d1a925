// Retakes the README's picture: `npm run screenshot`.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chartsDrawn, expect, get, post, runStudy, section, test } from "./support/test";

const PICTURE = fileURLToPath(new URL("../docs/report.png", import.meta.url));
const WIDTH_PX = 1280;

test("docs/report.png shows the default study of the built-in root-like zone", async ({
  page,
  api,
}) => {
  const zone = await post(api, "/zones", { sample: "root-like" });
  // The browser stays idle meanwhile, so that it takes nothing from the measurements.
  const { items: presets } = await get(api, "/presets");
  const { algorithms } = presets.find(({ id }: { id: string }) => id === "default");
  const id = await runStudy(api, { zone_id: zone.id, algorithms });
  await page.setViewportSize({ width: WIDTH_PX, height: 900 });
  await page.goto(`/studies/${id}`);
  await chartsDrawn(page);
  await expect(page.getByRole("link", { name: "Time it" }).first()).toBeVisible();
  const charts = await section(page, "At a glance").boundingBox();
  const height = Math.ceil((charts?.y ?? 0) + (charts?.height ?? 0)) + 8;
  await page.screenshot({
    path: PICTURE,
    fullPage: true,
    clip: { x: 0, y: 0, width: WIDTH_PX, height },
  });
  expect(statSync(PICTURE).size).toBeLessThan(400_000);
});
