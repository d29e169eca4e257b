/**
 * A status pill that narrates runs to whoever is watching the screen.
 * @module preact-sdk/pill
 */
import * as z from "zod";
import { agentSchema, check, executorSchema } from "../../core/options.js";
import type { Agent, AgentEvents, Executor } from "../../index.js";
import type { WebExecutor } from "../../platforms/playwright/index.js";
import { pageView } from "./page-view.js";
import type { Line, View } from "./view.js";
import { windowView } from "./window-view.js";

export interface Pill extends AsyncDisposable {
  close(): Promise<void>;
}

const COLOURS = { working: "#a59dff", succeeded: "#4fd69c", failed: "#ff8598", uncertain: "#f4bb5c" };
const MAX_LENGTH = 110;
const LINGER_MS = 4000;

/**
 * Shows the agent's steps over the page of a `playwright()` executor, or else in a small window. Give it the platform's
 * own executor, not a wrapper such as `vision()`: until the pill closes, that executor's screenshots first put it away.
 */
export function statusPill(agent: Agent, executor: Executor): Pill {
  check(z.tuple([agentSchema, executorSchema]), [agent, executor], "arguments for statusPill");
  const isWeb = "page" in executor;
  let view: View | undefined;
  const undo = new AsyncDisposableStack();
  let line: Line | undefined;
  let hiders = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const draw = async (): Promise<void> => {
    if (line) view ??= isWeb ? pageView(executor as WebExecutor) : windowView(process.emitWarning);
    await view?.draw(hiders > 0 ? undefined : line);
  };
  function say(words?: string, colour: string = COLOURS.working): void {
    clearTimeout(timer);
    const text = words?.replace(/\s+/g, " ");
    line = text ? { text: text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1)}…` : text, colour } : undefined;
    void draw();
  }
  undo.defer(async () => {
    say();
    await draw();
    view?.close();
  });

  function on<Name extends keyof AgentEvents>(name: Name, listener: (...event: AgentEvents[Name]) => void): void {
    agent.on(name, listener as never);
    undo.defer(() => void agent.off(name, listener as never));
  }
  let steps: number | undefined;
  on("start", ({ goal }) => {
    steps = 0;
    say(goal);
  });
  on("step", ({ intent }) => {
    steps = (steps ?? 0) + 1;
    say(`${steps}. ${intent}`);
  });
  on("drift", () => say("The app has changed", COLOURS.uncertain));
  on("end", ({ status, verified, error }) => {
    // A run that opened nothing must not have a browser opened for its pill.
    if (steps === undefined) return;
    say(error?.message ?? (verified ? "Done, and verified" : "Done"), COLOURS[status]);
    timer = setTimeout(say, LINGER_MS).unref();
  });

  function hideDuring(method: "screenshot" | "act"): void {
    const original = executor[method];
    if (!original) return;
    Reflect.set(executor, method, async (...args: unknown[]) => {
      hiders++;
      try {
        await draw();
        return await Reflect.apply(original, executor, args);
      } finally {
        hiders--;
        void draw();
      }
    });
    undo.defer(() => void Reflect.set(executor, method, original));
  }
  hideDuring("screenshot");
  // Not every kind of window can let a click through.
  if (!isWeb) hideDuring("act");

  const close = (): Promise<void> => undo.disposeAsync();
  return { close, [Symbol.asyncDispose]: close };
}
