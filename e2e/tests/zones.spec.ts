import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { expect, section, test } from "../support/test";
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
  await page
    .getByRole("row")
    .getByRole("button", { name: "Delete the zone dropped.zone.gz" })
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("dropped.zone.gz")).toHaveCount(0);
});

test("an upload shows its progress and can be cancelled", async ({ page, context }) => {
  const network = await context.newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 200_000 };
  await network.send("Network.emulateNetworkConditions", slow);
  const buffer = Buffer.from(SMALL_ZONE.padEnd(20_000_000, "\n"));
  await page
    .getByLabel("Drop a zone file")
    .setInputFiles({ name: "slow.zone", mimeType: "", buffer });
  await expect(page.getByText(/\d\s[kM]B of 20\sMB/)).toBeVisible();
  await page.getByRole("button", { name: "Cancel the upload" }).click();
  await expect(page.getByText("Drop a zone file")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the origin is asked for when the file lacks it", async ({ page }) => {
  await paste(page, HEAD);
  await page.getByLabel("Origin").fill("example.com");
  await page.getByRole("button", { name: "Read it again" }).click();
  await expect(section(page, "What was read")).toContainText("example.com.");
});

test("a refused zone gives the line and the cause, as text", async ({ page }) => {
  await paste(page, `${SMALL_ZONE}mail 3600 IN A <b>bold</b>\n`);
  const refusal = page.getByRole("alert");
  await expect(refusal).toContainText("This zone was refused");
  await expect(refusal).toContainText(/Line 6: .*<b>bold<\/b>.*IPv4/);
  await expect(page.getByRole("button", { name: "Start the study" })).toHaveCount(0);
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
