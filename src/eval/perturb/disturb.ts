// What every profile shares: counting actions, hiding the traces of a swallowed one, and undoing.
import type { Action } from "../../core/action.js";
import { PreactError } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { overriding } from "../../core/perturbation.js";

export interface Disturbance {
  /** Called before the executor is first used. If it throws, what it has deferred is undone at once. */
  begin?(undo: AsyncDisposableStack): Promise<void>;
  /** In place of the executor's `act`. */
  act?(turn: Turn): Promise<unknown>;
  /** In place of those of the executor. */
  members?: Partial<Executor>;
}

/** One action on its way to the app. */
export interface Turn {
  action: Action;
  /** From 1. Opening the app beforehand is 0. */
  number: number;
  /** Lets it through. Otherwise it is swallowed. */
  send(): Promise<void>;
  signal?: AbortSignal;
}

export function disturb(executor: Executor, disturbance: Disturbance): Executor {
  const undo = new AsyncDisposableStack();
  const inner = overriding(executor, disturbance.members ?? {});
  let begun: Promise<void> | undefined;
  let closing: Promise<void> | undefined;
  let count = 0;
  let isSwallowed = false;

  async function begin(): Promise<void> {
    await using partial = new AsyncDisposableStack();
    await disturbance.begin?.(partial);
    undo.use(partial.move());
  }

  function afterBegin<Args extends unknown[], Result>(
    member: (...args: Args) => Promise<Result>,
  ): (...args: Args) => Promise<Result> {
    return async (...args): Promise<Result> => {
      if (closing) throw new PreactError("closed", "This perturbed executor has been closed. Perturb it afresh.");
      begun ??= begin();
      await begun;
      return member(...args);
    };
  }

  async function act(action: Action, signal?: AbortSignal): Promise<unknown> {
    let result: unknown;
    const send = async (): Promise<void> => {
      isSwallowed = false;
      result = await executor.act(action, signal);
    };
    if (count > 0 || action.type !== "open") count++;
    isSwallowed = true;
    await (disturbance.act ? disturbance.act({ action, number: count, send, signal }) : send());
    return result;
  }

  function close(): Promise<void> {
    closing ??= (async (): Promise<void> => {
      await begun?.catch(() => {});
      await undo.disposeAsync().finally(() => executor.close?.());
    })();
    return closing;
  }

  const { watch, screenshot, writes, downloaded } = inner;
  return overriding(inner, {
    act: afterBegin(act),
    // Input is disturbed action by action.
    setFields: undefined,
    observe: afterBegin(inner.observe),
    watch: watch && afterBegin(watch),
    screenshot: screenshot && afterBegin(screenshot),
    // The executor still remembers those of the action before.
    writes: writes && (() => (isSwallowed ? [] : writes())),
    downloaded: downloaded && (async () => (isSwallowed ? undefined : downloaded())),
    close,
    [Symbol.asyncDispose]: close,
  });
}
