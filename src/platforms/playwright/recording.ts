// Doers that drive the page themselves, and are only watched: any code, or a person.
/// <reference path="./page-script.d.ts" />
import pageScript from "virtual:page-script";
import type { BrowserContext, Frame, Locator, Page, Request } from "playwright-core";
import * as z from "zod";
import { nameSchema } from "../../core/action.js";
import type { Doer, Session, Witnessed } from "../../core/doer.js";
import { Unsupported } from "../../core/errors.js";
import { check, functionSchema } from "../../core/options.js";
import type { Screen } from "../../core/screen.js";
import { sleep, until } from "../../core/time.js";
import { relevantWrites } from "../../core/writes.js";
import { dialogListeners } from "./box.js";
import { PlaywrightExecutor } from "./executor.js";
import { readNotes } from "./inbox.js";
import { FIND_API, READ_EVENT, type Wish } from "./protocol.js";
import { Tape } from "./tape.js";
import { isChromium } from "./windows.js";

/** What recorded code is given. */
export interface Driver extends Pick<Session, "goal" | "signal"> {
  /** The executor's page, with the run's `start` open. */
  page: Page;
  /** Makes an element's text the output `as`, of this run and of every replay. */
  read(locator: Locator, as: string): Promise<void>;
}

export interface DemonstrationOptions {
  /** Ends the demonstration as the bar's Done button does, for example when Enter is pressed in a terminal. */
  until?: (driver: Driver) => Promise<unknown>;
}

const SETTLE = { quietMs: 200, timeoutMs: 10_000 };
const ANSWER_POLL_MS = 10;
const START = `${pageScript};${FIND_API}.record(window)`;
const prepared = new WeakSet<BrowserContext>();

/** A doer from any code that drives the page itself: a Playwright script, another agent, a loop of your own. */
export function recording(drive: (driver: Driver) => unknown): Doer {
  check(functionSchema, drive, "argument for recording");
  return { run: async (session) => session.witness?.(watching(session, {}, drive)) };
}

/** A doer that is a person at a visible browser. A bar in the page shows the goal, and a button to say that it is done. */
export function demonstration(options: DemonstrationOptions = {}): Doer {
  check(z.strictObject({ until: functionSchema.optional() }), options, "options for demonstration");
  const wait = async (driver: Driver, done: Promise<void>): Promise<void> => {
    const { page } = driver;
    // With nobody listening, Playwright would dismiss the browser's boxes before the person could answer.
    const leaveOpen = (): void => {};
    page.context().on("dialog", leaveOpen);
    const closed = page.waitForEvent("close", { timeout: 0 }).then(() => {
      throw new Error("the window was closed before Done was pressed.");
    });
    const ends = [done, closed, ...(options.until ? [options.until(driver)] : [])];
    await until(driver.signal, Promise.race(ends)).finally(() => page.context().off("dialog", leaveOpen));
  };
  return {
    async run(session): Promise<void> {
      session.report({ modelCalls: 0 });
      await session.witness?.(watching(session, { banner: session.goal }, wait));
    },
  };
}

function watching(session: Session, wish: Wish, drive: (driver: Driver, done: Promise<void>) => unknown): Witnessed {
  return async (executor) => {
    if (!(executor instanceof PlaywrightExecutor))
      throw new Unsupported("Only a playwright() executor can be recorded.");
    const { goal, signal } = session;
    const windows = await executor.windows();
    const page = windows.home;
    // Elsewhere a driver may fill fields by script, which looks like the app's own work and would be left out.
    if (!isChromium(page))
      throw new Unsupported("Only Chromium can be recorded. Teach the skill there, and replay it in any browser.");
    const context = page.context();
    const strangers = context.pages().filter((each) => !windows.pages.includes(each));
    const areBoxesTheHosts = (await windows.front()).boxes.areTheHosts;
    const listeners = [page, context].flatMap(dialogListeners);
    const tape = new Tape(await executor.observe(), (background) => executor.cut(background));
    const { promise: done, resolve: finish } = Promise.withResolvers<void>();

    // The address that was asked for, and not the one that it redirects to.
    let address: string | undefined;
    const onRequest = (request: Request): void => {
      if (request.isNavigationRequest() && !request.redirectedFrom() && request.frame() === page.mainFrame())
        address = request.url();
    };
    page.on("request", onRequest);
    const whole = async (frame: Frame, screen: Screen): Promise<Screen> => {
      const tab = await windows.tabOf(frame.page());
      const joined = tab?.around(frame, screen).catch(() => screen);
      if (tab) tab.boxes.alert = undefined;
      return joined ?? screen;
    };
    const stopReading = await readNotes(context, (note, frame) => {
      if (strangers.includes(frame.page())) return undefined;
      const isHome = frame === page.mainFrame();
      if (note.is === "done") finish();
      else if (note.is === "arrival") isHome && address && tape.arrive(note, address);
      else if (note.is === "answer" ? !areBoxesTheHosts : isHome || !/^(following|leaving)$/.test(note.is))
        tape.note(note, (screen) => whole(frame, screen));
      return wish;
    });
    const inEveryFrame = (script: string): Promise<unknown> => {
      const frames = windows.pages.flatMap((each) => each.frames());
      return Promise.allSettled(frames.filter((frame) => frame.url()).map((frame) => frame.evaluate(script)));
    };

    let failure: unknown;
    windows.answerBoxes(false);
    try {
      if (!prepared.has(context)) await context.addInitScript(START);
      prepared.add(context);
      await inEveryFrame(START);
      await until(signal, Promise.resolve(drive({ page, goal, signal, read }, done)));
    } catch (error) {
      failure = error || new Error("It was rejected with no reason.");
    }
    // A script's answer to boxes is in the skill now, and would come too soon for its replay.
    for (const emitter of [page, context] as Pick<Page, "off">[])
      for (const listener of dialogListeners(emitter))
        if (!listeners.includes(listener)) emitter.off("dialog", listener);
    windows.answerBoxes(true);
    const settled = executor.watch({ values: {}, calm: "all", ...SETTLE }).then(() => executor.observe());
    const end = await settled.catch((error): undefined => {
      failure ??= error;
    });
    stopReading();
    page.off("request", onRequest);
    await inEveryFrame(`${FIND_API}.stopRecording()`);

    const writes = relevantWrites(tape.stop(), page.url(), {});
    const deadline = performance.now() + SETTLE.timeoutMs;
    while (writes.some(({ status }) => status === undefined) && performance.now() < deadline)
      await sleep(ANSWER_POLL_MS, signal);
    return { moments: await tape.moments(end), failure };
  };
}

async function read(locator: Locator, as: string): Promise<void> {
  check(nameSchema, as, "name for an output");
  await locator.waitFor();
  await locator.evaluate(
    (element, [type, detail]) => element.dispatchEvent(new CustomEvent(type, { detail, composed: true })),
    [READ_EVENT, as] as const,
  );
}
