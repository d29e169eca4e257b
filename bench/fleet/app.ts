// An order desk that takes the same order twice if it is sent twice. Its log is what the fleet is judged by.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface Desk extends Disposable {
  url: string;
  /** The name of the button that places an order. */
  button: string;
  orders: string[];
  /** How often a worker has called its doer. */
  doerCalls: number;
  /** A doer that has been called waits for this. */
  thinking?: Promise<void>;
  /** Decides the fate of an order as it arrives. Default: it is taken. */
  onOrder?: (worker: string) => "take" | "lose";
}

const LATENCY_MS = 5;

const pageWith = (button: string): string => `<!doctype html><title>Orders</title><link rel="icon" href="data:,">
<h1>Orders</h1><label>Item <input></label> <button>${button}</button><p role="status"></p>
<script>
  document.querySelector("button").onclick = async () => {
    const item = document.querySelector("input").value;
    await fetch("/orders", { method: "POST", body: JSON.stringify({ item }) });
    document.querySelector("p").textContent = "Ordered " + item;
  };
</script>`;

export async function serveDesk(): Promise<Desk> {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", desk.url);
    if (pathname === "/button") return response.end(desk.button);
    if (pathname === "/doer") {
      desk.doerCalls++;
      await desk.thinking;
      return response.end();
    }
    if (pathname === "/has") return response.end(`${desk.orders.includes(searchParams.get("item") ?? "")}`);
    if (pathname !== "/orders") return response.setHeader("content-type", "text/html").end(pageWith(desk.button));
    const body = await text(request).catch(() => undefined);
    if (body === undefined || desk.onOrder?.(request.headers["user-agent"] ?? "") === "lose") return response.destroy();
    desk.orders.push(JSON.parse(body).item);
    await sleep(LATENCY_MS);
    return response.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const desk: Desk = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    button: "Place order",
    orders: [],
    doerCalls: 0,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  return desk;
}
