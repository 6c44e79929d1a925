import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const CHROMIUM =
  process.env.PQZONE_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");

export const FIREFOX = process.env.PQZONE_FIREFOX ?? onPath("firefox-esr", "firefox");
