// Serves an app's widgets as a web page. Each press goes to the server, which answers with the next screen.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Content } from "preact-sdk/testing";
import type { App, Button } from "./app.js";

const TAGS: Record<string, string> = {
  heading: "h2",
  button: "button",
  table: "table",
  row: "tr",
  cell: "td",
  columnheader: "th",
  list: "ul",
  listitem: "li",
  article: "article",
};

const HEAD = `<!doctype html><meta charset="utf-8">
<style>[role=dialog] { position: fixed; inset: 0; padding: 10%; background: #fffd }</style>
<script>
  addEventListener("click", async ({ target: { dataset: { press, write } } }) => {
    if (!press) return;
    const form = Object.fromEntries([...document.querySelectorAll("[type=text]")].map((it) => [it.ariaLabel, it.value]));
    const request = write && { method: "POST", body: JSON.stringify({ ...JSON.parse(write), form }) };
    const reply = await fetch("/press?" + new URLSearchParams({ press, form: JSON.stringify(form) }), request);
    document.body.innerHTML = await reply.text();
  });
</script><body>`;

export class Site implements AsyncDisposable {
  app?: App;
  url = "";
  /** Called before a request takes effect, and again before it is answered. `true` drops its connection there. */
  cuts: (request: IncomingMessage, moment: "before" | "after") => boolean | Promise<boolean> = () => false;
  readonly #server: Server = createServer(async (request, response) => {
    await text(request).catch(() => {});
    if (request.url === "/favicon.ico") return response.end();
    if (await this.cuts(request, "before")) return response.destroy();
    const html = this.#answer(new URL(request.url ?? "", this.url).searchParams);
    if (await this.cuts(request, "after")) return response.destroy();
    return response.setHeader("content-type", "text/html; charset=utf-8").end(html);
  });
  #pressable: Button[] = [];

  static async start(): Promise<Site> {
    const site = new Site();
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    site.url = `http://127.0.0.1:${(site.#server.address() as AddressInfo).port}/`;
    return site;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.close().closeAllConnections();
  }

  #answer(query: URLSearchParams): string {
    const pressed = query.has("press") ? this.#pressable[Number(query.get("press"))] : undefined;
    pressed?.onPress?.(JSON.parse(query.get("form") ?? "{}"), () => {});
    pressed?.onCheck?.(!pressed.checked);
    if (!pressed) [this.#pressable] = [[], this.app?.open()];
    return (pressed ? "" : HEAD) + this.#html(this.app?.screen());
  }

  #html(contents: Content[] = []): string {
    return contents
      .map((content) =>
        content ? this.#tag(typeof content === "string" ? { role: "text", name: content } : content) : "",
      )
      .join("");
  }

  #tag(widget: Button): string {
    const { role, name = "", children, write, onPress, onCheck } = widget;
    const input = { textbox: "text", checkbox: "checkbox" }[role];
    const attributes = Object.entries({
      ...widget.attributes,
      role: (role === "dialog" || role === "status") && role,
      type: input,
      "aria-label": (input || role === "dialog") && name,
      "aria-modal": widget.modal,
      checked: widget.checked,
      disabled: widget.disabled,
      "data-press": (onPress || onCheck) && String(this.#pressable.push(widget) - 1),
      "data-write": write && JSON.stringify(write),
    }).flatMap(([key, value]) => (value ? ` ${key}="${escaped(String(value))}"` : []));
    const tag = input ? "input" : (TAGS[role] ?? "div");
    return `<${tag}${attributes.join("")}>${input ? "" : `${children ? this.#html(children) : escaped(name)}</${tag}>`}`;
  }
}

function escaped(text: string): string {
  return text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
