// Each experiment gives a batch whose arms differ in one thing. `runBatch` runs it.
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { digest } from "../core/digest.js";
import { PreactError } from "../core/errors.js";
import type { Gate } from "../core/gate.js";
import { modelDoer } from "../core/model/doer/doer.js";
import { Guardrails } from "../core/model/doer/guardrails.js";
import { type Model, modelsByRole } from "../core/model/model.js";
import { check } from "../core/options.js";
import type { SkillStore } from "../core/store.js";
import { fileStore, memoryStore } from "../index.js";
import { type AgentArmOptions, type Arm, agentArm, type Trial } from "./batch/arm.js";
import { type Batch, runBatch } from "./batch/runner.js";
import { isDistinct, type Sandbox } from "./batch/sandbox.js";

/** Unless it says otherwise, an experiment is clean and has the seeds 0, 1 and 2. */
export interface Experiment<Box extends Sandbox = Sandbox> extends Omit<Batch<Box>, "arms" | "compare" | "prepare"> {
  /** What the arms have in common. With no model or doer, the task's own doer serves. */
  agent?: AgentArmOptions | ((trial: Trial<Box>) => AgentArmOptions);
}

/** What one arm changes. */
type Change = (trial: Trial, common: AgentArmOptions) => AgentArmOptions;

const NO_GATE: Gate = { judge: () => ({ status: "active", reason: "the gate was off" }) };

/** Each task from an empty store, and then again with whatever that run learned. */
export function coldVersusWarm<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  return batchOf(experiment, passes("cold", "warm"));
}

/** Cold against warm, with the gate and then with every verified run's skill trusted untried. */
export function gateOnOff<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  const changes = { ...passes("cold", "warm"), ...passes("cold, gate off", "warm, gate off", { gate: NO_GATE }) };
  const compare: Batch["compare"] = [
    ["warm", "cold"],
    ["warm, gate off", "cold, gate off"],
    ["warm", "warm, gate off"],
  ];
  return { ...batchOf(experiment, changes), compare };
}

/** The model as doer, with and without the warnings and stops for repeating itself and for changing nothing. */
export function guardrailsOnOff<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  const doing = (guard: typeof Guardrails): Change =>
    fromScratch((_, common) => ({ doer: modelDoer(doerModelOf(common), guard) }));
  return batchOf(experiment, { "guardrails off": doing(BudgetsOnly), "guardrails on": doing(Guardrails) });
}

/** The skills with and without recovery, under every profile unless it is given some. A task's own doer only teaches. */
export function recoveryOnOff<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  const replaying =
    (recovery: boolean): Change =>
    (trial, common) => ({ store: skillsOf(trial, common), doer: common.doer, recovery });
  const batch = taught(experiment, { "recovery off": replaying(false), "recovery on": replaying(true) });
  return { ...batch, profiles: experiment.profiles };
}

/** The doer alone against the doer with the skills of all the tasks. */
export function skillsOnOff<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  return taught(experiment, {
    "skills off": fromScratch(() => ({})),
    "skills on": (trial, common) => ({ store: skillsOf(trial, common) }),
  });
}

/** The doer with each of these limits on its actions, against the first. */
export function stepBudgets<Box extends Sandbox>(experiment: Experiment<Box>, budgets: readonly number[]): Batch<Box> {
  check(z.array(z.int().min(1)).min(2).refine(isDistinct, "expected none twice"), budgets, "budgets for stepBudgets");
  const within = (actions: number): Change =>
    fromScratch((_, { run }) => ({ run: { ...run, budget: { ...run?.budget, actions } } }));
  return batchOf(experiment, Object.fromEntries(budgets.map((actions) => [`${actions} actions`, within(actions)])));
}

/** The model as doer, shown pictures of the screen and then its elements as text. */
export function screenshotsVersusText<Box extends Sandbox>(experiment: Experiment<Box>): Batch<Box> {
  const shown = (sees: Model["sees"]): Change =>
    fromScratch(({ executor }, common) => {
      if (!executor.screenshot)
        throw new PreactError("invalid_option", "This executor takes no screenshots, so both arms would see text.");
      return { doer: modelDoer(seeing(doerModelOf(common), sees)) };
    });
  return batchOf(experiment, { screenshots: shown("pictures"), "screen text": shown("elements") });
}

function batchOf<Box extends Sandbox>(
  { agent = {}, ...rest }: Experiment<Box>,
  changes: Record<string, Change>,
): Batch<Box> {
  const armOf = (change: Change): Arm<Box> =>
    agentArm((trial) => {
      const common = typeof agent === "function" ? agent(trial) : agent;
      const doer = common.doer ?? (modelsByRole(common.model).doer ? undefined : trial.task.doer);
      return { ...common, doer, learn: false, ...change(trial, common) };
    });
  const arms = Object.fromEntries(Object.entries(changes).map(([name, change]) => [name, armOf(change)]));
  return { ...rest, profiles: rest.profiles ?? ["clean"], seeds: rest.seeds ?? [0, 1, 2], arms };
}

function fromScratch(change: Change): Change {
  return (trial, common) => ({ ...change(trial, common), store: memoryStore() });
}

/** Each pair of runs has a store of its own, so that neither their order nor a resumed batch changes a result. */
function passes(cold: string, warm: string, more: AgentArmOptions = {}): Record<string, Change> {
  const learned = ({ batchFolder, task, profile, seed }: Trial): string =>
    join(batchFolder, "skills", digest([cold, task.id, profile, seed]));
  return {
    [cold](trial): AgentArmOptions {
      rmSync(learned(trial), { recursive: true, force: true });
      return { ...more, learn: true, store: fileStore(learned(trial)) };
    },
    [warm](trial): AgentArmOptions {
      const copy = join(trial.folder, "skills");
      mkdirSync(learned(trial), { recursive: true });
      cpSync(learned(trial), copy, { recursive: true });
      return { ...more, learn: true, store: fileStore(copy) };
    },
  };
}

/** With no store of the host's, each task is first learned once, clean, in a batch of its own. */
function taught<Box extends Sandbox>(experiment: Experiment<Box>, changes: Record<string, Change>): Batch<Box> {
  const teaching: Change = (trial, { store }) =>
    store ? {} : { learn: true, store: fileStore(join(trial.batchFolder, "skills")) };
  async function prepare({ folder, sandbox, tasks, timeoutMs, signal }: Batch<Box>): Promise<void> {
    if (typeof experiment.agent === "object" && experiment.agent.store) return;
    const lessons = { folder: join(folder, "teaching"), sandbox, tasks, timeoutMs, signal, seeds: [0] };
    await runBatch(batchOf({ ...lessons, agent: experiment.agent }, { teaching }));
  }
  return { ...batchOf(experiment, changes), prepare };
}

function skillsOf({ batchFolder }: Trial, { store }: AgentArmOptions): SkillStore {
  return store ?? fileStore(join(batchFolder, "teaching", "skills"));
}

function doerModelOf({ model }: AgentArmOptions): Model {
  const { doer } = modelsByRole(model);
  if (doer) return doer;
  throw new PreactError("invalid_option", "This experiment is about a model as the doer. Give one as agent.model.");
}

function seeing(model: Model, sees: Model["sees"]): Model {
  const { name, ask, converse, fallback } = model;
  return {
    name,
    sees,
    ask: ask.bind(model),
    converse: converse?.bind(model),
    fallback: fallback && seeing(fallback, sees),
  };
}

/** A model is still stopped by its budgets, and by replies that hold nothing to act on. */
class BudgetsOnly extends Guardrails {
  override beforeActing(): string | undefined {
    return super.beforeActing([], "");
  }

  override afterActing(): undefined {}
}
