// Playwright keeps the request and response of each page load, about 20 kB, until there are 10,000 or the page closes.
// It has no public way to let go of them, so this does early what its own collector would, to the loads that runs made.
import type { Page } from "playwright-core";

/** Playwright's handle on one of its objects. */
interface Dispatcher {
  _dispatchers: Map<string, Dispatcher>;
  _disposed: boolean;
  _object: { isNavigationRequest?(): boolean };
  _dispose(reason: "gc"): void;
}

/** As many as `page.requests()` promises, so that a host can still look into the latest. */
const KEPT = 100;
const kept = new WeakMap<Page, Dispatcher[]>();

/** Counts the page's loads as a run's, until the returned function is called. */
export function claimLoads(page: Page, keep: number = KEPT): () => void {
  const held = dispatcherOf(page)?._dispatchers;
  const earlier = held?.size ?? 0;
  return () => {
    const made = held?.values().drop(earlier) ?? [];
    const loads = [...(kept.get(page) ?? []), ...made].filter(({ _object }) => _object.isNavigationRequest?.());
    for (const load of loads.splice(0, loads.length - keep)) if (!load._disposed) load._dispose("gc");
    kept.set(page, loads);
  };
}

/** There is none in this process for a browser that a Playwright server drives. */
function dispatcherOf(page: Page): Dispatcher | undefined {
  const connection = Reflect.get(page, "_connection");
  return connection?.toImpl?.(connection)?._dispatcherByGuid?.get(Reflect.get(page, "_guid"));
}
