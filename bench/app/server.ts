import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface App extends Disposable {
  url: string;
  /** Added to every API call. */
  latencyMs: number;
  /** The log by which runs are judged. */
  invoices: unknown[];
}

const PAGE = readFileSync(new URL("index.html", import.meta.url));
const CLIENT = readFileSync(new URL("client.js", import.meta.url));
const CUSTOMERS = [
  ["Acme Labs Europe", "Berlin"],
  ["Acme Labs", "Austin"],
  ["Globex", "Oslo"],
  ["Globex Retail", "Lyon"],
  ["Initech Asia", "Osaka"],
  ["Initech", "Dallas"],
  ["Umbrella", "Leeds"],
].map(([name, city], id) => ({ id, name, city }));

export async function serveApp(): Promise<App> {
  const server = createServer(async (request, response) => {
    const [, first, resource, id] = (request.url ?? "").split("/");
    const reply = (type: string, body: string | Buffer): unknown => response.setHeader("content-type", type).end(body);
    if (first === "client.js") return reply("text/javascript", CLIENT);
    if (first !== "api") return reply("text/html", PAGE);

    if (app.latencyMs > 0) await sleep(app.latencyMs);
    if (resource === "customers") return reply("application/json", JSON.stringify(id ? CUSTOMERS[+id] : CUSTOMERS));
    app.invoices.push(await json(request));
    return reply("application/json", "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const app: App = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    latencyMs: 0,
    invoices: [],
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  return app;
}
