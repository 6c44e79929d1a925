import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { button, confirm, expect, get, section, test } from "../support/test";
import { HEAD, SMALL_ZONE } from "../support/zones";

async function paste(page: Page, text: string) {
  await page.getByLabel("Or paste it").fill(text);
  await page.getByRole("button", { name: "Read this zone" }).click();
}

test.beforeEach(({ page }) => page.goto("/"));

test("a pasted zone says what was read, what was dropped and each warning's line", async ({
  page,
}) => {
  await paste(page, `${SMALL_ZONE}www 60 IN A 192.0.2.81\nwww 300 IN NSEC example.org. A\n`);
  const read = section(page, "What was read");
  await expect(read).toContainText("example.org.");
  await expect(read).toContainText(/Kept: 3\sA, /);
  await expect(read).toContainText(/Dropped: 1\sNSEC/);
  await expect(read.getByRole("row", { name: /Line\s6/ })).toContainText("TTL");
  await expect(page.getByLabel("Origin")).toHaveCount(0);
});

test("a gzipped file dropped anywhere on the page is read, and can be deleted", async ({
  page,
}) => {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "dropped.zone.gz"));
      return transfer;
    },
    [...gzipSync(SMALL_ZONE)],
  );
  await page
    .getByRole("heading", { name: "Or pick a zone" })
    .dispatchEvent("drop", { dataTransfer });
  await expect(section(page, "What was read")).toContainText("example.org.");

  await page.getByRole("link", { name: "Zones", exact: true }).click();
  await confirm(page, "Delete the zone dropped.zone.gz");
  await expect(page.getByText("dropped.zone.gz")).toHaveCount(0);
  await page.goBack();
  await expect(page.getByRole("main")).toHaveText(/^There is no such zone/);
});

test("an upload shows its progress and can be cancelled", async ({ page, context }) => {
  const network = await context.newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 20_000 };
  await network.send("Network.emulateNetworkConditions", slow);
  const buffer = Buffer.from(SMALL_ZONE.padEnd(2_000_000, "\n"));
  await page
    .getByLabel("Drop a zone file")
    .setInputFiles({ name: "slow.zone", mimeType: "", buffer });
  await expect(page.getByText(/\d\s[kM]B of 2\.00\sMB/)).toBeVisible();
  await page.getByRole("button", { name: "Cancel the upload" }).click();
  await expect(page.getByText("Drop a zone file")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a missing origin is asked for, and a wrong one says why and can be corrected", async ({
  page,
}) => {
  const give = async (origin: string) => {
    await page.getByLabel("Origin", { exact: true }).fill(origin);
    await button(page, "Read it again").click();
  };
  await paste(page, HEAD);
  await give("example..com");
  await expect(page.getByRole("alert")).toContainText(/example\.\.com.*label/);
  await expect(page.getByLabel("Origin")).toHaveValue("example..com");
  await give("exmaple.com");
  await page.getByText("Correct the origin").click();
  await give("example.com");
  await expect(section(page, "What was read")).toContainText("example.com.");

  await button(page, "Rename or label").click();
  await page.getByLabel("Name", { exact: true }).fill("Head office");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Head office");
  await page.goto("/zones?q=head+off");
  await expect(page.getByRole("rowheader")).toHaveText([/^Head office/]);
});

test("a refused paste gives the line and the cause, and keeps its text", async ({ page, api }) => {
  const text = `${SMALL_ZONE}mail 3600 IN A <b>bold</b>\n`;
  await paste(page, text);
  const refusal = page.getByRole("alert");
  await expect(refusal).toContainText("This zone was refused");
  await expect(refusal).toContainText(/Line 6: .*<b>bold<\/b>.*IPv4/);
  const refused = new URL(page.url()).pathname;
  await page.goBack();
  await expect(page.getByLabel("Or paste it")).toHaveValue(text);
  await page.goForward();

  await button(page, "Go to line 6").click();
  await page.keyboard.type("mail 3600 IN MX 10 ns1");
  await button(page, "Read this zone").click();
  await expect(section(page, "What was read")).toContainText(/1\sMX/);
  expect((await get(api, refused)).status).toBe(404);
});

test("a public zone is fetched on demand", async ({ page }) => {
  await page.getByRole("button", { name: "A published zone" }).click();
  await expect(section(page, "What was read")).toContainText("example.org.");
});

test("a public zone that cannot be reached says so, and a built-in one still works", async ({
  page,
}) => {
  await page.getByRole("button", { name: "An unreachable zone" }).click();
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await page.getByRole("link", { name: "Pick a built-in zone" }).click();
  await page.getByRole("button", { name: /small business/i }).click();
  await expect(page.getByText("Built in, synthetic")).toBeVisible();
  await expect(section(page, "What was read")).toBeVisible();
});
