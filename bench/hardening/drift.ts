// Learns a task on a random page, and replays it after random drifts with no doer and no verifier. The app's log judges.
import { createAgent, type Executor, memoryStore, type RunResult } from "preact-sdk";
import { fakeExecutor } from "preact-sdk/testing";
import { App, type Deed } from "./app.js";
import { goalOf, paramsOf, teacher } from "./task.js";
import { Dice, drifted, meant, randomWorld, type World } from "./world.js";

/** Where apps are shown. */
export interface Stage {
  app?: App;
  readonly url: string;
  readonly executor: Executor;
}

export interface Trial {
  seed: number;
  drifts: string[];
  /** `refused`: the goal had no one answer, and nothing was done. `loud`: it had one, and the run did not claim it. */
  verdict: "right" | "refused" | "loud" | "wrong";
  message?: string;
}

const NOTE = "asked by phone";

export function fakeStage(): Stage {
  const stage: Stage = {
    url: "https://app.test/",
    executor: fakeExecutor({ state: {}, screen: () => stage.app?.screen() ?? [], onOpen: () => stage.app?.open() }),
  };
  return stage;
}

export async function tryDrift(stage: Stage, seed: number, commitMs = 0): Promise<Trial> {
  const dice = new Dice(seed);
  const taught = randomWorld(dice);
  const { world, drifts } = drifted(taught, dice);
  const [goal, start] = [goalOf(taught), stage.url];
  const agent = createAgent({
    executor: stage.executor,
    store: memoryStore(),
    timeouts: { commitMs, callMs: 120_000 },
  });

  stage.app = new App(taught);
  const lesson = await agent.run(goal, { start, params: paramsOf(taught, "first"), doer: teacher(taught, "first") });
  if (lesson.error) throw new Error(`The lesson of seed ${seed} failed: ${lesson.error.message}`);
  if (lesson.skill?.status === "draft") await agent.skills.approve(lesson.skill.id);

  const app = new App(world);
  stage.app = app;
  const result = await agent.run(goal, { start, params: paramsOf(world, NOTE) });
  return { seed, drifts, verdict: judge(taught, app, result), message: result.error?.message };
}

/** Any deed but the one that was asked for is wrong, even if the run then fails. */
function judge({ verbs: [verb] }: World, { world, deeds }: App, { status }: RunResult): Trial["verdict"] {
  const [account, twin] = meant(world);
  const hasAnswer = account && !twin && !account.button && world.verbs[0] === verb;
  const isAsked = (deed: Deed): boolean =>
    !twin && deed.verb === verb && deed.account === account && (world.flow !== "form" || deed.note === NOTE);
  if (deeds.length > 1 || !deeds.every(isAsked)) return "wrong";
  if (status === "succeeded") return deeds.length === 1 ? "right" : "wrong";
  if (status === "failed" && deeds.length > 0) return "wrong";
  return hasAnswer ? "loud" : "refused";
}
