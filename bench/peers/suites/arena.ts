import type { Locator, Page } from "playwright-core";
import { type ArenaTask, type ScriptLocator, startArena } from "preact-sdk/eval";
import type { Job, Step, Suite } from "../job.js";

export const arena: Suite = {
  name: "arena",
  weight: 3,
  usual: /^(dispute-garnet|refund-garnet|refund-alder|settings-email)$/,
  async open({ page, stack }) {
    const { tasks } = stack.use(await startArena());
    const jobs = tasks.map((task) => ({ ...task, script: () => task.script(page), steps: () => stepsOf(task, page) }));
    return jobs.map((job) => {
      const lesson: Job = jobs.find(({ goal }) => goal === job.goal) ?? job;
      return { name: job.id, job, lesson, rehearsal: job };
    });
  },
};

/** Runs the task's script on a page that only takes notes. */
async function stepsOf(task: ArenaTask, page: Page): Promise<Step[]> {
  const steps: Step[] = [];
  const noting = (at: Locator): ScriptLocator & { at: Locator } => ({
    at,
    getByRole: (role, options) => noting(at.getByRole(role, options)),
    filter: (by) => noting(at.filter({ has: Reflect.get(by, "has").at })),
    click: async () => void steps.push({ does: "click", at }),
    setChecked: async () => void steps.push({ does: "click", at }),
    fill: async (text) => void steps.push({ does: "fill", at, text }),
    selectOption: async (text) => void steps.push({ does: "select", at, text }),
    waitFor: async () => void steps.push({ does: "wait", at }),
  });
  await task.script({
    goto: async () => {},
    getByRole: (role, options) => noting(page.getByRole(role, options)),
    getByText: (text) => noting(page.getByText(text)),
  });
  return steps;
}
