// The fence for browsers other than Chromium, made of Playwright's routes.
import type { BrowserContext, Frame, Page, Request, Route } from "playwright-core";
import { ignoreClosed } from "./channel.js";
import type { Allows } from "./chromium-fence.js";
import { COPY_FORM, type CopyForm } from "./protocol.js";
import type { Traffic } from "./traffic.js";

const MAX_REDIRECTS = 20;
const guards = new WeakSet<object>();
const changes = new WeakMap<BrowserContext, Promise<unknown>>();

export async function portableFence(
  page: Page,
  isOurs: (page: Page) => boolean,
  allows: Allows,
  traffic: Traffic,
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
  // The page that stands between two hops is no outcome, however long the browser takes to leave it.
  const between = {};
  const onHop = (): void => traffic.leaves(between, page);
  // This one goes before the host's routes, and the other after those of the page.
  const stop = (route: Route, request: Request): Promise<void> => {
    if (!isOurNavigation(request)) return route.fallback();
    traffic.answered(between, undefined);
    return allows(request.url()) ? route.fallback() : route.abort("aborted");
  };
  const follow = async (route: Route, request: Request): Promise<void> => {
    const isToFetch = isOurNavigation(request) && allows(request.url()) && !isTheHosts(context, request);
    if (!isToFetch) return stop(route, request);
    traffic.answered(between, undefined);
    const frames = context
      .pages()
      .filter(isOurs)
      .flatMap((each) => each.frames());
    // A request that cannot be copied is not sent, since nothing could hold back its redirect.
    return bodyOf(request, frames)
      .then((body) => fetchHop(route, body, allows, onHop))
      .catch(() => route.abort().catch(ignoreClosed));
  };
  guards.add(follow);
  await inTurn(context, () => page.route("**/*", stop).then(() => context.route("**/*", follow)));
  const lift = (): Promise<void> => context.unroute("**/*", follow).then(() => page.unroute("**/*", stop));
  return () => {
    traffic.answered(between, undefined);
    inTurn(context, lift).catch(ignoreClosed);
  };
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

/** The body that `route.fetch` must be given to send the same request, if it does not have it. */
async function bodyOf(request: Request, frames: Frame[]): Promise<Buffer | undefined> {
  const type = request.headers()["content-type"] ?? "";
  if (request.method() === "GET" || (!/multipart/.test(type) && request.postData() !== null)) return undefined;
  const ask = ([key, form]: readonly [string, Parameters<CopyForm>[0]]): ReturnType<CopyForm> =>
    Reflect.get(globalThis, Symbol.for(key))?.(form);
  const question = [COPY_FORM, { url: request.url(), type }] as const;
  const copies = await Promise.all(frames.map((frame) => frame.evaluate(ask, question).catch(ignoreClosed)));
  const [latest] = copies.filter((copy) => copy !== undefined).sort((a, b) => b.sentAt - a.sentAt);
  if (!latest) throw new Error("No page has a copy of the form.");
  return Buffer.from(latest.base64, "base64");
}

/** Playwright routes only the first request of a chain of redirects. So each hop is made a navigation of its own. */
async function fetchHop(route: Route, postData: Buffer | undefined, allows: Allows, onHop: () => void): Promise<void> {
  const { "content-length": _, ...headers } = route.request().headers();
  const copy = postData && { headers, postData };
  let url = route.request().url();
  for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
    const response = await route.fetch({ ...copy, url, maxRedirects: 0, timeout: 0 });
    const { location } = response.headers();
    if (!location || !/^30[12378]$/.test(`${response.status()}`)) return route.fulfill({ response });
    url = new URL(location, url).href;
    const keepsBody = response.status() >= 307 && route.request().method() !== "GET";
    if (!allows(url)) return route.abort("aborted");
    if (keepsBody) continue;
    onHop();
    const href = url.replace(/[&"]/g, (character) => `&#${character.charCodeAt(0)};`);
    // Going to a fragment of its own address would load nothing.
    const stepAside = url.includes("#") ? `history.replaceState(null, "", "?-");` : "";
    const body = `<a href="${href}"></a><script>${stepAside}location.replace(document.links[0].href)</script>`;
    return route.fulfill({ contentType: "text/html", body });
  }
  return route.abort();
}
