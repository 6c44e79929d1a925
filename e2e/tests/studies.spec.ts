import { expect, STUDY_LIMIT_MS, section, test } from "../support/test";

test("one click runs an example, which can be cancelled, run again and deleted", async ({
  page,
}) => {
  const cancel = async () => {
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByText("This study was cancelled")).toBeVisible();
  };
  await page.goto("/");
  await page.getByRole("button", { name: "Run an example" }).click();
  await expect(page.getByText(/[1-9]\d* of 64 measurements/)).toBeVisible({
    timeout: STUDY_LIMIT_MS,
  });
  await cancel();
  await expect(section(page, "Side by side")).toContainText("Falcon-512");

  const first = page.url();
  await page.getByRole("button", { name: "Run again" }).click();
  await expect(page).not.toHaveURL(first);
  await cancel();

  const second = page.url();
  await page.getByRole("button", { name: /^Delete/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("table", { name: "Studies" })).toContainText("cancelled");
  await page.goto(second);
  await expect(page.getByRole("alert")).toContainText("There is no such study");
});

test("the form shows sizes, standing and duration, and refuses what cannot run", async ({
  page,
  study,
}) => {
  await page.goto(`/zones/${study.zoneId}`);
  const form = section(page, "New study");
  const start = form.getByRole("button", { name: "Start the study" });
  await expect(
    form.getByRole("checkbox", { name: /ML-DSA-44.*2,420.*1,312.*standardised/ }),
  ).toBeChecked();
  for (const level of study.levels)
    await expect(form.getByRole("checkbox", { name: level })).toBeEnabled();

  await form.getByRole("radio", { name: "The TLD paper's four" }).check();
  await expect(form.getByRole("checkbox", { name: /RSA-1280/ })).toBeChecked();
  await form.getByRole("radio", { name: "Everything" }).check();
  await expect(
    form.getByRole("checkbox", { name: /HAWK-512.*withdrawn.*size-only/ }),
  ).toBeChecked();

  await form.getByText("Rounds, mode, keys and worker").click();
  await form.getByLabel("Mode").selectOption("full");
  await form.getByLabel("Rounds").fill("200");
  await expect(form).toContainText("a long study");
  await form.getByLabel("Rounds").fill("201");
  await expect(form.getByRole("alert")).toContainText("200");
  await expect(start).toBeDisabled();

  await form.getByLabel("Rounds").fill("1");
  await form.getByRole("checkbox", { name: "NSEC", exact: true }).uncheck();
  await expect(form.getByRole("alert")).toHaveText("Choose at least one denial.");
  await form.getByRole("checkbox", { name: "NSEC3", exact: true }).check();
  await expect(start).toBeEnabled();
});
