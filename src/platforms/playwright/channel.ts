import type { Frame } from "playwright-core";
import type { ClickOptions } from "../../core/action.js";
import type { Point } from "../../core/screen.js";
import type { PageApi } from "./protocol.js";

/** A way to reach a page: Chromium's own protocol, or Playwright's portable calls. */
export interface Channel {
  /** Calls the page's script, with the argument as data. Throws `DocumentGone` if the page navigates meanwhile. */
  call<Name extends keyof PageApi>(
    name: Name,
    ...argument: Parameters<PageApi[Name]>
  ): Promise<Awaited<ReturnType<PageApi[Name]>>>;
  /** Resolves once the new document has replaced the old one. */
  open(url: string): Promise<void>;
  click(point: Point, options: ClickOptions): Promise<void>;
  insertText(text: string): Promise<void>;
  /** A PNG of the window as it is, for half the work of Playwright's own. */
  capture?(): Promise<Buffer>;
  /** Reports the requests of a frame of another origin too, where that takes asking. */
  follow?(frame: Frame): Promise<void>;
  close(): Promise<void>;
}

export class DocumentGone extends Error {}

export function ignoreGone(error: unknown): undefined {
  if (!(error instanceof DocumentGone)) throw error;
}

/** Runs in the page. The name and argument travel as data. */
export function dispatch(api: PageApi, [name, argument]: [keyof PageApi, unknown]): unknown {
  return api[name](argument as never);
}

const GONE =
  /context was destroyed|cannot find context|could not find object|target navigated|promise was collected|same javascript world|handle is disposed|only in the context they were created|not attached to an active page|no such handle|unable to find an object|execution context/i;

/** Keeps a handle on the page's script, and gets a new one for each new document. */
export function caller<Handle>(
  acquire: () => Promise<Handle>,
  invoke: (handle: Handle, call: [keyof PageApi, unknown]) => Promise<unknown>,
): { call: Channel["call"]; forget(): void } {
  let current: { coming: Promise<Handle>; handle?: Handle } | undefined;
  const forget = (): void => {
    current = undefined;
  };
  const call = async (name: keyof PageApi, argument?: unknown): Promise<unknown> => {
    current ??= { coming: acquire() };
    const used = current;
    try {
      // With no `await` on the way, a call goes out before any input that is sent after it.
      used.handle ??= await used.coming;
      return await invoke(used.handle, [name, argument]);
    } catch (error) {
      if (current === used) forget();
      throw error instanceof Error && GONE.test(error.message) ? new DocumentGone(error.message) : error;
    }
  };
  return { call: call as Channel["call"], forget };
}

/** A page that has closed needs no tidying up. */
export function ignoreClosed(): void {}
