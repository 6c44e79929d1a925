import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { startStack } from "./stack";
import { SMALL_ZONE } from "./zones";

/** Starts the stack that the tests share, and a local stand-in for the public zones' hosts. */
export default async function setup() {
  const publisher = createServer((request, response) => {
    if (request.url === "/good.zone") response.end(SMALL_ZONE);
    else request.socket.destroy();
  });
  await once(publisher.listen(0, "127.0.0.1").unref(), "listening");
  const base = `http://127.0.0.1:${(publisher.address() as AddressInfo).port}`;
  const { url, token, stop } = await startStack({
    publicZones: [
      {
        id: "good",
        label: "A published zone",
        description: "It answers.",
        url: `${base}/good.zone`,
      },
      {
        id: "down",
        label: "An unreachable zone",
        description: "It hangs up.",
        url: `${base}/down.zone`,
      },
    ],
  });
  process.env.PQZONE_E2E_STACK = JSON.stringify({ url, token });
  return async () => {
    publisher.close();
    await stop();
  };
}
