import { expect, post, section, test } from "../support/test";
import { PRIVATE } from "../support/zones";

test("a shared report can be explored, holds no name of the zone, and can be revoked", async ({
  page,
  stranger,
  study,
}) => {
  const report = page.waitForResponse(/\/report/);
  await page.goto(`${study.path}?verdict_denial=nsec3-optout`);
  expect(await (await report).text()).toContain(PRIVATE);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const replaced = await page.getByLabel("Share link").inputValue();
  // Clicked and read in one task, so that a choice that flicks back is always caught.
  const stuck = await page
    .getByRole("radio", { name: "1 day" })
    .evaluate((radio: HTMLInputElement) => {
      radio.click();
      return radio.checked;
    });
  expect(stuck).toBe(true);
  await expect(page.getByLabel("Share link")).not.toHaveValue(replaced);
  const url = await page.getByLabel("Share link").inputValue();
  await stranger.goto(replaced);
  await expect(stranger.getByText("This link does not open a report")).toBeVisible();

  const received: Promise<string>[] = [];
  await stranger.route("**/api/**", async (route) => {
    const response = await route.fetch();
    received.push(response.text());
    await route.fulfill({ response });
  });
  await stranger.goto(url);
  await expect(stranger.getByRole("radio", { name: "NSEC3 opt-out" })).toBeChecked();
  await stranger.getByRole("radio", { name: "512", exact: true }).check();
  await expect(section(stranger, "UDP fit")).toContainText("limit of 512 bytes");
  await stranger.getByRole("button", { name: "Export" }).click();
  for (const name of ["JSON", "CSV", "Markdown"]) {
    const href = await stranger.getByRole("menuitem", { name }).getAttribute("href");
    const file = await stranger.request.get(href ?? "");
    expect(file.ok()).toBe(true);
    received.push(file.text());
  }
  const bytes = (await Promise.all(received)).join();
  expect(bytes).toContain("example.net");
  expect(bytes).not.toContain(PRIVATE);

  await page.getByRole("dialog").getByRole("link", { name: "Links" }).click();
  await page
    .getByRole("button", { name: /^Revoke/ })
    .first()
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("revoked");
  await stranger.reload();
  await expect(stranger.getByRole("main")).toContainText(/does not open a report.*revoked/);
});

test("an expired link says so", async ({ api, stranger, study }) => {
  const { url } = await post(api, `${study.path}/shares`, { expires_in_seconds: 1 });
  await expect(async () => {
    await stranger.goto(url);
    await expect(stranger.getByRole("main")).toContainText(/does not open.*expired/, {
      timeout: 3000,
    });
  }).toPass();
});

test("a new token signs a colleague in where they were going, until it is revoked", async ({
  page,
  stranger,
}) => {
  await page.goto("/tokens");
  await page.getByLabel("Name").fill("colleague");
  await page.getByRole("button", { name: "Make a token" }).click();
  const token = await page.getByLabel("The new token").inputValue();

  await stranger.goto("/workers");
  await stranger.getByLabel("Token").fill("not-the-token");
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByRole("alert")).toBeVisible();
  await stranger.getByLabel("Token").fill(token);
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByRole("heading", { level: 1 })).toHaveText("Workers");
  await expect(stranger.getByRole("link", { name: "Tokens" })).toHaveCount(0);

  await page.getByRole("button", { name: "Revoke the token colleague" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(stranger.getByRole("heading", { level: 1 })).toHaveText("Sign in");
});

test("signing out ends the session, and a stale sign-in link says so", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sign in");
  await page.goto("/signin?token=stale");
  await expect(page.getByRole("alert")).toContainText("no longer valid");
});
