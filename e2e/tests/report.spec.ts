import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { chartsDrawn, expect, section, summaryRow, test } from "../support/test";

async function download(page: Page, control: Locator): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await saved.path());
}

async function exported(page: Page, name: string): Promise<string> {
  await page.getByRole("button", { name: "Export" }).click();
  return String(await download(page, page.getByRole("menuitem", { name })));
}

test("the view lives in the URL: a reload and Back both restore it", async ({ page, study }) => {
  await page.goto(study.path);
  const names = section(page, "Side by side").getByRole("rowheader");
  const bySignature = section(page, "Side by side").getByRole("button", { name: "Signature" });
  await bySignature.click();
  await expect(names).toContainText(["ECDSA", "MAYO-2", "HAWK-512", "Falcon-512", "ML-DSA-44"]);
  await bySignature.click();
  await page.getByText("Choose the baseline").click();
  await page.getByRole("combobox", { name: "Baseline" }).selectOption("falcon-512");
  await page.getByRole("checkbox", { name: /^HAWK-512/ }).uncheck();
  await page.getByRole("radio", { name: "Seconds" }).check();
  await page.getByRole("radio", { name: "4,096" }).check();

  await page.reload();
  await expect(names).toContainText(["ML-DSA-44", "Falcon-512", "MAYO-2", "ECDSA"]);
  await expect(names).toHaveCount(4);
  await expect(section(page, "Side by side")).toContainText("the baseline, Falcon-512");
  await expect(page.getByRole("radio", { name: "Seconds" })).toBeChecked();
  await expect(section(page, "UDP fit")).toContainText("limit of 4,096 bytes");

  await page.goBack();
  await expect(section(page, "UDP fit")).toContainText("limit of 1,232 bytes");
  await expect(page.getByLabel("UDP limit (bytes)")).toHaveValue("1232");
});

test("what-ifs change the findings, and one out of range is explained", async ({ page, study }) => {
  await page.goto(study.path);
  const mlDsa = summaryRow(page, "ML-DSA-44");
  await expect(mlDsa).toContainText(/Fails.*100%/);
  await page.getByLabel("UDP limit (bytes)").fill("16000");
  await expect(mlDsa).toContainText(/Fails.*[a-z]0%/);
  await page.getByText("Change the limits").click();
  await page.getByLabel("Largest signature").fill("3000");
  await page.getByLabel("Fewest signatures").fill("0");
  await page.getByLabel("Fewest validations").fill("0");
  await expect(mlDsa).toContainText("Works with costs");
  await expect(page.getByRole("article", { name: "Verdict on ML-DSA-44" })).toContainText(
    /Costs: [^.]*larger zone/,
  );

  await page.getByLabel("Your signer takes today").fill("600");
  const operations = page.getByRole("table", { name: "Daily operations" });
  await expect(operations.getByRole("row", { name: /ECDSA/ })).toContainText(/10\smin/);

  await page.getByRole("button", { name: "Reset 5 what-ifs" }).click();
  await page.getByLabel("Answer (%)").fill("0");
  await expect(section(page, "Traffic")).toContainText("Your own mix");

  await page.getByLabel("UDP limit (bytes)").fill("100");
  await expect(page.getByRole("alert").first()).toContainText(/UDP limit.*512/);
  await page.reload();
  await expect(page.getByRole("alert").first()).toContainText(/UDP limit.*512/);
  await expect(mlDsa).toContainText("Fails");
});

test("every chart has a sentence, a basis and a table, and no time is made up", async ({
  page,
  study,
}) => {
  await page.goto(`${study.path}?rounds=true`);
  await chartsDrawn(page);
  const charts = await page.getByRole("figure").all();
  expect(charts).toHaveLength(study.levels.length > 1 ? 13 : 11);
  for (const chart of charts) {
    await expect(chart.locator("p").first()).toHaveText(/\w.{30,}\.$/);
    await expect(chart.getByText(/^(measured|computed|estimated)$/).first()).toBeVisible();
    if (!(await chart.getByRole("table").count()))
      await chart.getByText("Table", { exact: true }).click();
    await expect(chart.getByRole("table").first()).toContainText("Falcon-512");
  }
  await expect(summaryRow(page, "HAWK-512")).toContainText(/withdrawn.*size-only.*size-only/i);
  await expect(page.getByRole("figure", { name: "Signing time" }).locator(".point")).toHaveCount(
    4 + 4 * 3,
  );
  await expect(page.getByRole("table", { name: "Measured against" })).toContainText("validated");

  await page.getByText("Names with the largest responses").click();
  await expect(page.getByRole("table", { name: "Largest responses" })).toContainText(
    /img.*TXT.*dig /,
  );
});

test("exports follow the what-ifs, and a chart keeps its labels", async ({ page, study }) => {
  await page.goto(`${study.path}?udp_size=1400`);
  expect(JSON.parse(await exported(page, "JSON")).fit[0].udp_size).toBe(1400);
  expect(await exported(page, "CSV")).toMatch(/falcon-512.*measured/);
  expect(await exported(page, "Markdown")).toMatch(/1,?400/);

  await chartsDrawn(page);
  const svg = await download(
    page,
    page.getByRole("button", { name: "Save “Signing time” as SVG" }),
  );
  expect(String(svg)).toMatch(/^<svg.*Falcon-512.*example\.net.*measured/s);
  const png = await download(
    page,
    page.getByRole("button", { name: "Save “Signing time” as PNG" }),
  );
  expect(png.subarray(1, 4).toString()).toBe("PNG");

  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: "The signed zone" }).click();
  await page.getByRole("dialog").getByLabel("Algorithm").selectOption("ml-dsa-44");
  await page.getByRole("button", { name: "Sign it" }).click();
  const zone = await download(page, page.getByRole("link", { name: /^Download/ }));
  expect(String(zone)).toMatch(/^example\.net\.\s+\d+\s+IN\s+RRSIG\s+SOA 18 /m);
});
