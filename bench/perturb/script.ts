// A Playwright script under a profile. Each of its inputs passes through the perturbed executor as one action.
import type { Page } from "playwright-core";
import type { Action, Executor } from "preact-sdk";
import type { ArenaTask, ScriptPage } from "preact-sdk/eval";
import { playwright } from "preact-sdk/playwright";

const INPUTS = ["goto", "click", "fill", "selectOption", "setChecked"];
const FINDERS = ["getByRole", "getByText", "filter"];
const SOME_INPUT: Action = { type: "click", at: { x: 0, y: 0 } };

export async function runScript(
  task: ArenaTask,
  page: Page,
  disturb: (executor: Executor) => Executor & AsyncDisposable,
): Promise<void> {
  let input = async (): Promise<unknown> => undefined;
  await using executor = disturb(Object.assign(playwright({ page }), { act: () => input() }));
  await executor.observe();
  const route = <Target extends object>(target: Target): Target =>
    new Proxy(target, {
      get(self, name: string): unknown {
        const member = Reflect.get(self, name) as (...args: unknown[]) => Promise<object>;
        if (FINDERS.includes(name)) return (...args: unknown[]) => route(member.apply(self, args));
        if (!INPUTS.includes(name)) return member;
        return (...args: unknown[]): Promise<unknown> => {
          input = () => member.apply(self, args);
          return executor.act(name === "goto" ? { type: "open", target: String(args[0]) } : SOME_INPUT);
        };
      },
    });
  await task.script(route(page) as ScriptPage);
}
