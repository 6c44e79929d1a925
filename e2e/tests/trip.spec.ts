import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  chartsDrawn,
  expect,
  STUDY_LIMIT_MS,
  section,
  studyEnded,
  summaryRow,
  test,
} from "../support/test";

const ROOT_ZONE = fileURLToPath(
  new URL("../../../shared/zones/root-2025060900.zone", import.meta.url),
);

test("the root zone goes from the browser to a report that a colleague opens", async ({
  page,
  stranger,
}) => {
  await page.goto("/");
  if (existsSync(ROOT_ZONE)) {
    await page.getByLabel("Drop a zone file").setInputFiles(ROOT_ZONE);
  } else {
    test.info().annotations.push({ type: "zone", description: "the built-in root-like one" });
    await page.getByRole("button", { name: /^Root-like/i }).click();
  }
  await expect(section(page, "What was read")).toContainText("1,440");
  await expect(section(page, "New study")).toContainText(/About \d+\ss/);
  await page.getByRole("button", { name: "Start the study" }).click();

  // Results come while it runs.
  await expect(summaryRow(page, "ECDSA P-256")).toContainText(/\d\sm?s, (measured|estimated)/, {
    timeout: STUDY_LIMIT_MS,
  });
  await expect(page.getByRole("progressbar")).toBeVisible();
  await studyEnded(page);
  await expect(page.getByText("2,787 signatures under NSEC")).toBeVisible();
  await expect(section(page, "Method and machine")).toContainText("64 of 64");
  await expect(summaryRow(page, "ML-DSA-44")).toContainText("Fails");
  await expect(summaryRow(page, "MAYO-2")).toContainText(/below/i);
  await chartsDrawn(page);

  await page.getByRole("radio", { name: "1,400" }).check();
  await expect(section(page, "UDP fit")).toContainText("limit of 1,400 bytes");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await stranger.goto(await page.getByLabel("Share link").inputValue());

  await expect(stranger.getByRole("heading", { level: 1 })).toHaveText(/root zone$/);
  await expect(stranger.getByText("2,787 signatures under NSEC")).toBeVisible();
  await expect(stranger.getByRole("radio", { name: "1,400" })).toBeChecked();
  await expect(summaryRow(stranger, "Falcon-512")).toHaveText(
    (await page.locator("#comparison tr", { hasText: "Falcon-512" }).textContent()) ?? "",
  );
  await chartsDrawn(stranger);
  expect(await stranger.context().cookies()).toEqual([]);
});
