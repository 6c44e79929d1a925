import {
  type APIRequestContext,
  type BrowserContext,
  test as base,
  expect,
  type Page,
} from "@playwright/test";
import type { Address } from "./stack";
import { RICH_ZONE } from "./zones";

export { expect };

export const STUDY_LIMIT_MS = 180_000;

/** Collects what no page may do: break the policy, throw, or call another host. */
function watch(context: BrowserContext, url: string): string[] {
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    const target = new URL(request.url());
    if (target.protocol.startsWith("http") && target.origin !== url) faults.push(`Asked ${target}`);
  });
  return faults;
}

/** Posts to the API, and returns the answer's JSON. */
export async function post(api: APIRequestContext, path: string, data: object) {
  const response = await api.post(`/api/v1${path}`, { data });
  expect(response.ok(), await response.text()).toBe(true);
  return response.json();
}

/** Runs a study through the API, and returns its id once it is done. */
export async function runStudy(api: APIRequestContext, options: object): Promise<string> {
  const { id } = await post(api, "/studies", options);
  const state = async () => (await (await api.get(`/api/v1/studies/${id}`)).json()).state;
  await expect.poll(state, { timeout: STUDY_LIMIT_MS }).not.toMatch(/queued|running/);
  expect(await state()).toBe("done");
  return id;
}

type TestFixtures = {
  /** What the pages have done wrong so far. It must be empty when a test ends. */
  faults: string[];
  /** A second browser that has never signed in. */
  stranger: Page;
};

type WorkerFixtures = {
  stack: Address;
  api: APIRequestContext;
  /** A finished study that has something in every section of its report. */
  study: { id: string; zoneId: string; path: string; levels: string[] };
};

export const test = base.extend<TestFixtures, WorkerFixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for dependencies
  stack: [({}, use) => use(JSON.parse(process.env.PQZONE_E2E_STACK ?? "")), { scope: "worker" }],
  baseURL: ({ stack }, use) => use(stack.url),
  faults: [
    async ({ context, stack }, use) => {
      const faults = watch(context, stack.url);
      const signedIn = await context.request.get(`/signin?token=${stack.token}`);
      expect(signedIn.ok()).toBe(true);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  stranger: async ({ browser, stack }, use) => {
    const context = await browser.newContext();
    const faults = watch(context, stack.url);
    await use(await context.newPage());
    await context.close();
    expect(faults).toEqual([]);
  },
  api: [
    async ({ playwright, stack }, use) => {
      const extraHTTPHeaders = { Authorization: `Bearer ${stack.token}` };
      await use(await playwright.request.newContext({ baseURL: stack.url, extraHTTPHeaders }));
    },
    { scope: "worker" },
  ],
  study: [
    async ({ api }, use) => {
      const zone = await post(api, "/zones?name=example.net.zone", Buffer.from(RICH_ZONE));
      const { items } = await (await api.get("/api/v1/workers")).json();
      const older = ["x86-64-v2", "x86-64-v3"];
      const levels = older.every((level) => items[0].cpu_levels.includes(level))
        ? older
        : ["native"];
      const id = await runStudy(api, {
        zone_id: zone.id,
        algorithms: ["ecdsa-p256", "falcon-512", "mayo-2", "ml-dsa-44", "hawk-512"],
        denials: ["nsec", "nsec3-optout"],
        cpu_levels: levels,
        rounds: 3,
        mode: "full",
        lab: { rtt_ms: 10, repeats: 1, online: true, load_seconds: 0.05 },
      });
      await use({ id, zoneId: zone.id, path: `/studies/${id}`, levels });
    },
    { scope: "worker", timeout: STUDY_LIMIT_MS },
  ],
});

export const section = (page: Page, name: string) =>
  page.getByRole("region", { name, exact: true });

/** One algorithm's row in the report's main table. */
export const summaryRow = (page: Page, label: string) =>
  section(page, "Side by side").getByRole("row").filter({ hasText: label });

/** Waits until Plotly has drawn every chart on the page, and there is at least one. */
export async function chartsDrawn(page: Page) {
  const charts = page.getByRole("img", { name: /^Chart: / });
  await expect(charts.first()).toBeAttached();
  await expect(charts.filter({ hasNot: page.locator(".main-svg .trace") })).toHaveCount(0);
}

/** Waits for the study on the page to end, and for its last report. */
export async function studyEnded(page: Page) {
  await expect(page.getByRole("button", { name: "Run again" })).toBeVisible({
    timeout: STUDY_LIMIT_MS,
  });
  await expect(section(page, "What-ifs")).toHaveAttribute("aria-busy", "false");
}
