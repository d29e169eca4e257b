// Keeping a page, and the windows that it opens, to some origins: a navigation elsewhere is stopped before it is sent.
import type { Browser, BrowserContext, CDPSession, Page, Request, Route } from "playwright-core";
import { ignoreClosed } from "./channel.js";
import type { SentForm } from "./protocol.js";

export type Allows = (url: string) => boolean;

const DOCUMENTS = { patterns: [{ resourceType: "Document" as const }] };
const gates = new WeakMap<object, Promise<Gate>>();
const frameIds = new WeakMap<Page, string>();

/** The browser's own session, since a new window sends its first request before anyone can attach to it. */
export async function chromiumFence(page: Page, allows: Allows): Promise<() => void> {
  const browser: Browser | null = page.context().browser();
  const owner = browser ?? page;
  const connect = async (): Promise<Gate> =>
    new Gate(await (browser?.newBrowserCDPSession() ?? page.context().newCDPSession(page)));
  const gate = gates.get(owner) ?? connect();
  gates.set(owner, gate);
  const frameId = frameIds.get(page) ?? (await frameIdOf(page));
  frameIds.set(page, frameId);
  return (await gate).guard(frameId, allows);
}

async function frameIdOf(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  const { targetInfo } = await session.send("Target.getTargetInfo");
  await session.detach();
  return targetInfo.targetId;
}

class Gate {
  readonly #session: CDPSession;
  /** By the id of a window's main frame. */
  readonly #rules = new Map<string, Allows>();

  constructor(session: CDPSession) {
    this.#session = session;
    session.on("Fetch.requestPaused", async ({ requestId, frameId, request }) => {
      const reply =
        (await this.#ruleFor(frameId))?.(request.url) === false
          ? session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" })
          : session.send("Fetch.continueRequest", { requestId });
      reply.catch(ignoreClosed);
    });
  }

  async guard(frameId: string, allows: Allows): Promise<() => void> {
    this.#rules.set(frameId, allows);
    await this.#session.send("Fetch.enable", DOCUMENTS);
    return () => {
      for (const [id, rule] of this.#rules) if (rule === allows) this.#rules.delete(id);
      if (this.#rules.size === 0) this.#session.send("Fetch.disable").catch(ignoreClosed);
    };
  }

  /** A window inherits its opener's rule. A frame has no opener, and is the page's own business. */
  async #ruleFor(targetId: string): Promise<Allows | undefined> {
    if (this.#rules.has(targetId)) return this.#rules.get(targetId);
    const info = await this.#session.send("Target.getTargetInfo", { targetId }).catch(() => undefined);
    const openerId = info?.targetInfo.openerId;
    const rule = openerId ? await this.#ruleFor(openerId) : undefined;
    if (rule && [...this.#rules.values()].includes(rule)) this.#rules.set(targetId, rule);
    return rule;
  }
}

type FormTo = (url: string) => Promise<SentForm | undefined>;
type Copy = { headers?: Record<string, string>; postData?: Buffer };

const MAX_REDIRECTS = 20;
const guards = new WeakSet<object>();
const changes = new WeakMap<BrowserContext, Promise<unknown>>();

/** For browsers other than Chromium. */
export async function portableFence(
  page: Page,
  isOurs: (page: Page) => boolean,
  allows: Allows,
  formTo: FormTo,
): Promise<() => void> {
  const context = page.context();
  const isOurNavigation = (request: Request): boolean => {
    try {
      return request.isNavigationRequest() && !request.frame().parentFrame() && isOurs(request.frame().page());
    } catch {
      // A new window's first request has no frame yet.
      return true;
    }
  };
  // This one goes before the host's routes, and the other after those of the page.
  const stop = (route: Route, request: Request): Promise<void> =>
    isOurNavigation(request) && !allows(request.url()) ? route.abort("aborted") : route.fallback();
  const follow = async (route: Route, request: Request): Promise<void> => {
    const isToFetch = isOurNavigation(request) && allows(request.url()) && !isTheHosts(context, request);
    const copy = isToFetch && (await copyOf(request, formTo));
    return copy ? fetchHop(route, copy, allows).catch(() => route.abort().catch(ignoreClosed)) : stop(route, request);
  };
  guards.add(follow);
  await inTurn(context, () => page.route("**/*", stop).then(() => context.route("**/*", follow)));
  const lift = (): Promise<void> => context.unroute("**/*", follow).then(() => page.unroute("**/*", stop));
  return () => void inTurn(context, lift).catch(ignoreClosed);
}

/** If one run's routes are removed while the next one's are added, the browser may be left intercepting nothing. */
function inTurn(context: BrowserContext, change: () => Promise<unknown>): Promise<unknown> {
  const turn = (changes.get(context) ?? Promise.resolve()).then(change, change);
  changes.set(context, turn);
  return turn;
}

/** Whether a route of the host's is waiting to answer it. */
function isTheHosts(context: BrowserContext, request: Request): boolean {
  const routes: { handler: object; matches(url: string): boolean }[] = Reflect.get(context, "_routes") ?? [];
  return routes.some((route) => !guards.has(route.handler) && route.matches(request.url()));
}

/** What `route.fetch` must be told to send the same request. Nothing if its body cannot be had. */
async function copyOf(request: Request, formTo: FormTo): Promise<Copy | undefined> {
  const { "content-type": type = "", "content-length": _, ...headers } = request.headers();
  if (request.method() === "GET" || (/urlencoded/.test(type) && request.postData() !== null)) return {};
  const form = /multipart/.test(type) ? await formTo(request.url()) : undefined;
  return form && { headers: { ...headers, "content-type": form.type }, postData: Buffer.from(form.base64, "base64") };
}

/** Playwright routes only the first request of a chain of redirects. So each hop is made a navigation of its own. */
async function fetchHop(route: Route, copy: Copy, allows: Allows): Promise<void> {
  let url = route.request().url();
  for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
    const response = await route.fetch({ ...copy, url, maxRedirects: 0, timeout: 0 });
    const { location } = response.headers();
    if (!location || !/^30[12378]$/.test(`${response.status()}`)) return route.fulfill({ response });
    url = new URL(location, url).href;
    const keepsBody = response.status() >= 307 && route.request().method() !== "GET";
    if (!allows(url)) return route.abort("aborted");
    if (keepsBody) continue;
    const href = url.replace(/[&"]/g, (character) => `&#${character.charCodeAt(0)};`);
    const body = `<a href="${href}"></a><script>location.replace(document.links[0].href)</script>`;
    return route.fulfill({ contentType: "text/html", body });
  }
  return route.abort();
}
