// A customer desk that takes the same customer twice if it is sent twice. Its list is the judge.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const CHECK = { is: "http", path: "/api?name={name}", json: [{ city: "{city}" }] };

const PAGE = `<!doctype html><meta charset=utf-8><title>Desk</title><link rel=icon href="data:,"><h1>Customers</h1>
<label>Name <input id=who></label> <label>City <input id=city></label> <button>Add</button><p role=status></p>
<script>
  document.querySelector("button").onclick = async () => {
    await fetch("/api", { method: "POST", body: JSON.stringify({ name: who.value, city: city.value }) });
    document.querySelector("p").textContent = "Added " + who.value;
  };
</script>`;

/** `onPost` may hold a customer up, or lose it by giving "lose". With `cookie`, it serves only that session. */
export async function serveDesk() {
  const desk = { url: "", customers: [], onPost: undefined, cookie: undefined };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, desk.url);
    if (desk.cookie && request.headers.cookie !== desk.cookie) return response.writeHead(401).end("Sign in");
    if (pathname === "/desk/") return response.setHeader("content-type", "text/html").end(PAGE);
    if (request.method === "GET")
      return response.end(JSON.stringify(desk.customers.filter(({ name }) => name === searchParams.get("name"))));
    const customer = await json(request);
    if ((await desk.onPost?.(customer)) !== "lose") desk.customers.push(customer);
    return response.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  desk.url = `http://127.0.0.1:${server.address().port}/desk/`;
  return desk;
}

/** Gives a path in a new folder, and writes the file if it is given content. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "preact-hosts-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content = undefined) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
