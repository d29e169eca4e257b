import { join } from "node:path";
import { createAgent, fileStore } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import type { Contender } from "../job.js";

/** Learns from a scripted stand-in for a model. Then it replays with no doer and no verifier. */
export function replay({ shortcuts }: { shortcuts: boolean }): Contender {
  return async ({ page, scratch, stack }) => {
    const store = fileStore(join(scratch, "skills"));
    const agent = stack.use(createAgent({ executor: playwright({ page }), store, shortcuts }));
    const run = async (...args: Parameters<typeof agent.run>): Promise<void> => {
      const { error } = await agent.run(...args);
      if (error) throw new Error(error.message);
    };
    return async ({ job, lesson: { goal, start, params, doer, verify, reset } }) => {
      if (!(await agent.recall(goal, { start, params }))) {
        await reset();
        await run(goal, { start, params, doer, verify, reset });
      }
      return () => run(job.goal, { start: job.start, params: job.params });
    };
  };
}
