// Entering the app's requests in the ledger.
import { type Cause, type Ledger, MAX_DEPTH, type Work } from "./ledger.js";
import { intercept } from "./natives.js";

const MAX_BACKGROUND_NOTES = 200;
const MAX_KINDS = 500;

export class Requests {
  readonly #ledger: Ledger;
  readonly #asked = new Set<string>();
  #background: string[] = [];

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#trackFetch();
    this.#trackXhr();
  }

  /** Those that the app's own clock has sent since this was last asked, as "METHOD url". */
  takeBackground(): string[] {
    return this.#background.splice(0);
  }

  #request(method: string, url: string): Work {
    const work = this.#ledger.begin("request");
    work.isWrite ||= !/^(GET|HEAD)$/i.test(method);
    const kind = url.replace(/[?#].*|\d/g, "");
    if (!this.#asked.has(kind) && this.#asked.size < MAX_KINDS) {
      this.#asked.add(kind);
      this.#ledger.firsts.add(work);
    }
    if (work.depth > MAX_DEPTH && URL.canParse(url, document.baseURI)) {
      this.#background = [
        ...this.#background.slice(-MAX_BACKGROUND_NOTES),
        `${method.toUpperCase()} ${new URL(url, document.baseURI).href}`,
      ];
    }
    return work;
  }

  #trackFetch(): void {
    const causes = new WeakMap<object, Cause>();
    intercept(globalThis, "fetch", (call, args) => {
      const [input, init] = args as Parameters<typeof fetch>;
      const request = input instanceof Request ? input : undefined;
      const work = this.#request(init?.method ?? request?.method ?? "GET", request?.url ?? String(input));
      const remember = (response: Response): Response => {
        causes.set(response, work);
        return response;
      };
      return (call(...args) as Promise<Response>).then(remember).finally(() => this.#ledger.finish(work));
    });
    for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
      intercept(Response.prototype, name, (call, _args, response) => {
        const cause = causes.get(response);
        const work = this.#ledger.begin("request", cause && { ...cause, depth: cause.depth - 1 });
        return (call() as Promise<unknown>).finally(() => this.#ledger.finish(work));
      });
    }
  }

  #trackXhr(): void {
    const opened = new WeakMap<object, [method: string, url: string]>();
    intercept(XMLHttpRequest.prototype, "open", (call, args, xhr) => {
      opened.set(xhr, [String(args[0]), String(args[1])]);
      return call(...args);
    });
    intercept(XMLHttpRequest.prototype, "send", (call, args, self) => {
      const xhr = self as XMLHttpRequest;
      const work = this.#request(...(opened.get(xhr) ?? ["GET", ""]));
      // Capturing listeners run before the app's own.
      for (const type of ["readystatechange", "load"])
        xhr.addEventListener(
          type,
          () => (this.#ledger.cause = xhr.readyState === xhr.DONE ? work : this.#ledger.cause),
          true,
        );
      xhr.addEventListener("loadend", () => this.#ledger.finish(work), { once: true });
      return call(...args);
    });
  }
}
