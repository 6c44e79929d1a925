import { startStack } from "../support/stack";
import { test as base, expect } from "../support/test";

const test = base.extend({
  stack: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for dependencies
    async ({}, use) => {
      const stack = await startStack({ flags: ["--no-worker"] });
      await use(stack);
      await stack.stop();
    },
    { scope: "worker", timeout: 200_000 },
  ],
});

test("with no worker, each step says so at once", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByText("No worker is online")).toBeVisible();
  await page.getByRole("button", { name: "Run an example" }).click();
  await expect(page.getByRole("button", { name: "Cancel" })).toBeVisible();
  await expect(page.getByRole("note")).toContainText(/no worker/i);

  await page.goto("/");
  await page.getByRole("button", { name: /small business/i }).click();
  await page.getByRole("link", { name: "See the workers" }).click();
  await expect(page.getByText("No worker has connected yet")).toBeVisible();
  await expect(page.getByText("pqzone worker --server")).toBeVisible();
});
