import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PQZONE =
  process.env.PQZONE_BIN ?? fileURLToPath(new URL("../../.venv/bin/pqzone", import.meta.url));
const START_LIMIT_MS = 180_000;

export type Address = { url: string; token: string };

type Options = { publicZones?: object[]; flags?: string[] };

/** Runs `pqzone up` on a free port, with a data folder, a cache and a lock of its own. */
export async function startStack({ publicZones = [], flags = [] }: Options) {
  const folder = mkdtempSync(join(tmpdir(), "pqzone-e2e-"));
  // Under root, PostgreSQL runs as another user, who has to reach its data.
  chmodSync(folder, 0o711);
  const token = randomBytes(24).toString("hex");
  // A developer's own database or broker setting must not be used by a test.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("PQZONE_") || ["PQZONE_ENGINE", "PQZONE_LIBCRYPTO"].includes(name),
  );
  const child = spawn(PQZONE, ["up", "--data", join(folder, "data"), "--port", "0", ...flags], {
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...Object.fromEntries(inherited),
      PQZONE_ADMIN_TOKEN: token,
      PQZONE_PUBLIC_ZONES: JSON.stringify(publicZones),
      PQZONE_CACHE_DIR: join(folder, "cache"),
      PQZONE_LOCK: join(folder, "lock"),
    },
  });
  const ended = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    await ended.finally(() => rmSync(folder, { recursive: true, force: true }));
  };
  // If the test runner dies first, the stack must still go.
  process.once("exit", () => child.kill("SIGTERM"));

  let output = "";
  const ready = new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const url = /Sign in: (\S+)\/signin/.exec(output)?.[1];
      if (url) resolve(url);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    const fail = () => reject(new Error(`pqzone up did not start:\n${output}`));
    ended.then(fail, reject);
    setTimeout(fail, START_LIMIT_MS).unref();
  });
  try {
    return { url: await ready, token, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
