import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const PQZONE =
  process.env.PQZONE_BIN ?? fileURLToPath(new URL("../../.venv/bin/pqzone", import.meta.url));
const START_LIMIT_MS = 180_000;

export type Address = { url: string; token: string };

/** The service that setup.ts started for all the tests. */
export const sharedStack = (): Address => JSON.parse(process.env.PQZONE_E2E_STACK ?? "");

/** Browsers trust localhost as they do HTTPS. Chromium maps this other name to loopback. */
export const OTHER_HOST = "pqzone.test";

type Options = { publicZones?: object[]; flags?: string[]; settings?: Record<string, string> };

/** Starts a program that ends with the test runner at the latest. */
export function start(program: string, args: string[], env = process.env) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], env });
  const ended = once(child, "exit");
  process.once("exit", () => child.kill("SIGTERM"));
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => (output += chunk));
  return {
    /** All that it has printed so far. */
    output: () => output,
    running: () => child.exitCode === null && child.signalCode === null,
    stop: async () => {
      child.kill("SIGTERM");
      await ended;
    },
  };
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs `pqzone up` on a free port, with a data folder, a cache and a lock of its own. */
export async function startStack({ publicZones = [], flags = [], settings = {} }: Options) {
  const folder = mkdtempSync(join(tmpdir(), "pqzone-e2e-"));
  // Under root, PostgreSQL runs as another user, who has to reach its data.
  chmodSync(folder, 0o711);
  const token = randomBytes(24).toString("hex");
  // A developer's own database or broker setting must not be used by a test.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("PQZONE_") || ["PQZONE_ENGINE", "PQZONE_LIBCRYPTO"].includes(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PQZONE_ADMIN_TOKEN: token,
    PQZONE_PUBLIC_ZONES: JSON.stringify(publicZones),
    PQZONE_CACHE_DIR: join(folder, "cache"),
    PQZONE_LOCK: join(folder, "lock"),
    ...settings,
  };
  const data = join(folder, "data");
  const port = await freePort();
  const up = start(PQZONE, ["up", "--data", data, "--port", String(port), ...flags], env);
  const stop = () => up.stop().finally(() => rmSync(folder, { recursive: true, force: true }));
  const deadline = Date.now() + START_LIMIT_MS;
  while (!up.output().includes("Sign in: ")) {
    if (!up.running() || Date.now() > deadline) {
      await stop();
      throw new Error(`pqzone up did not start:\n${up.output()}`);
    }
    await setTimeout(100);
  }
  return { url: `http://127.0.0.1:${port}`, token, folder, data, env, stop };
}
