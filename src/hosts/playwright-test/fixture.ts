// Only types come from Playwright Test: it refuses to be loaded twice, so the project passes its own `test` in.
import { dirname, join } from "node:path";
import type { Fixtures, PlaywrightTestArgs, PlaywrightTestOptions, TestInfo, TestType } from "@playwright/test";
import { resolve } from "../../core/apps.js";
import { plainValues } from "../../core/secret.js";
import { fill } from "../../core/template.js";
import { type Agent, type AgentOptions, createAgent, fileStore, PreactError, type RunResult } from "../../index.js";
import { playwright } from "../../platforms/playwright/index.js";
import { Records } from "./records.js";

export interface AgentFixtureOptions extends Omit<AgentOptions, "executor"> {
  /** Only replay: no doer, no model, no healing, and no change to the store. Default: whether `CI` is set. */
  readOnly?: boolean;
  /** Which skills apply. Give one if the app's origin differs from one machine or worker to the next. */
  app?: string;
}

export interface AgentFixtures {
  /** On the test's own `page`. Its `run` rejects unless the run succeeds, so that the test fails. */
  agent: Agent;
  /** For `test.use`: laid over the options of `withAgent`. */
  agentOptions: AgentFixtureOptions;
}

type PageFixtures = PlaywrightTestArgs & PlaywrightTestOptions;

/** Adds the `agent` fixture. Skills are kept in `.preact`, beside Playwright's config file. */
export function withAgent<Test extends PageFixtures, Worker extends object>(
  test: TestType<Test, Worker>,
  defaults: AgentFixtureOptions = {},
): TestType<Test & AgentFixtures, Worker> {
  const fixtures: Fixtures<AgentFixtures, object, PageFixtures> = {
    agentOptions: [{}, { option: true }],
    async agent({ page, baseURL, agentOptions }, use, info): Promise<void> {
      const { readOnly = isCi(), app, ...given } = { ...defaults, ...agentOptions };
      const { configFile, rootDir } = info.config;
      const executor = playwright({ page });
      await using records = new Records(page, executor, info);
      await using agent = createAgent({
        ...given,
        executor,
        around: (run) => records.unlisted(() => given.around?.(run) ?? run()),
        store: given.store ?? fileStore(join(configFile ? dirname(configFile) : rootDir, ".preact")),
        ...(readOnly && { learn: false, heal: false, doer: undefined, model: undefined }),
      });
      // A step is heard of once it is done, so its time goes in its title.
      agent.on("step", ({ intent, rung, commit, ms }) => {
        const title = `${intent} (${rung}${commit ? ", commit" : ""}, ${ms} ms)`;
        // It is refused only once the test is over.
        return test.step(title, () => {}).catch(() => {});
      });

      const run = agent.run.bind(agent);
      agent.run = (goal, { start, doer, ...options } = {}) => {
        const settled = { app, ...options, start: start && resolve(start, baseURL), doer: readOnly ? undefined : doer };
        records.adopt(options.params);
        const title = fill(goal, plainValues(options.params ?? {}));
        return test.step(title, async () => judge(await run(goal, settled), info, readOnly), { box: true });
      };
      await use(agent);
    },
  };
  return test.extend(fixtures as never) as never;
}

function judge(result: RunResult, info: TestInfo, isReadOnly: boolean): RunResult {
  const { skill, mode, notes, error } = result;
  if (skill) {
    info.annotations.push({ type: "skill", description: `${skill.id} v${skill.version} (${skill.status}, ${mode})` });
  }
  for (const description of notes) info.annotations.push({ type: "note", description });
  if (!error) return result;
  const needsLearning = isReadOnly && (error.code === "no_skill" || /\bdoer\b/.test(error.message));
  const advice = needsLearning ? "\nThis run is read-only. Run the test outside CI, and commit what it learns." : "";
  throw new PreactError(error.code, `${error.code}: ${error.message}${advice}`);
}

function isCi(): boolean {
  return !["", "0", "false"].includes(process.env.CI ?? "");
}
