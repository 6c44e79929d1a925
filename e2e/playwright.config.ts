import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { OTHER_HOST } from "./support/stack";

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const chromium =
  process.env.PQZONE_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
if (!chromium) throw new Error("No Chromium on PATH. Install it, or name it in PQZONE_CHROMIUM.");
const firefox = process.env.PQZONE_FIREFOX ?? onPath("firefox-esr", "firefox");

export default defineConfig({
  globalSetup: "./support/setup.ts",
  // One engine works at a time on a host, so more browsers would only queue.
  workers: 1,
  forbidOnly: true,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        `--host-resolver-rules=MAP ${OTHER_HOST} 127.0.0.1`,
      ],
    },
  },
  projects: [
    { name: "tests", testDir: "tests" },
    {
      name: "firefox",
      testDir: "tests",
      testMatch: "main-path.spec.ts",
      // This channel drives an unmodified Firefox, through WebDriver BiDi.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: firefox },
      },
    },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
});
