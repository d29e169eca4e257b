// Keeping a page, and the windows that it opens, to some origins: a navigation elsewhere is stopped before it is sent.
import type { Browser, CDPSession, Page } from "playwright-core";
import { ignoreClosed } from "./channel.js";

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
