// Entering the steps that choose other steps.
import { branchOf } from "../compile/branches.js";
import { type Aim, isObstacle } from "../locate/aim.js";
import { isPassword } from "../locate/roles.js";
import { sceneOf } from "../locate/watch.js";
import type { Json } from "../params.js";
import type { Attempt } from "../run/attempt.js";
import { calleeKey } from "../run/callees.js";
import { checkNoneMeant, itemsOf } from "../run/items.js";
import { checkValues } from "../run/needs.js";
import type { ControlStep, Step } from "../skill.js";
import { isControl, outputsOf } from "../step.js";
import { fill } from "../template.js";
import { needsLeave, probeForNext } from "./probes.js";
import type { Block, Script } from "./script.js";
import { checkSession, noteSession } from "./sign-in.js";
import { signsOfWays, type Way, wayOffered } from "./ways.js";

type Control<Type> = Extract<ControlStep, { type: Type }>;

/** Moves the script into the step, or past it. Gives the aim for the next step, if choosing found it. */
export async function enter(attempt: Attempt, script: Script, step: ControlStep): Promise<Aim | undefined> {
  switch (step.type) {
    case "signIn":
      return enterSignIn(attempt, script, step);
    case "branch":
      return enterBranch(attempt, script, step);
    case "forEach":
      return enterLoop(attempt, script, step);
    case "call":
      return enterCall(attempt, script, step);
  }
}

async function enterSignIn(attempt: Attempt, script: Script, step: Control<"signIn">): Promise<Aim | undefined> {
  const ways = [{ steps: step.steps }, { steps: script.steps.slice(script.index + 1) }];
  const { index, aim } = await choose(attempt, ways);
  // If neither fits, it is more likely the sign-in that has changed when a password is being asked for.
  const isAsked = index < 0 ? (await attempt.run.surface.watched()).elements.some(isPassword) : index === 0;
  if (!isAsked) {
    await checkSession(attempt, step);
    script.index++;
    return undefined;
  }
  noteSession(attempt, step);
  script.enter({ step, close: (steps) => ({ ...step, steps }) }, step.steps);
  return aim;
}

async function enterBranch(attempt: Attempt, script: Script, step: Control<"branch">): Promise<Aim | undefined> {
  const rest = script.steps.slice(script.index + 1, script.horizon);
  const { index, aim } = await choose(
    attempt,
    step.cases.map(({ when, steps }) => ({ when, steps: [...steps, ...rest] })),
  );
  // If none fits, the newest way is the one to heal. One whose conditions fail is never taken.
  const taken = index >= 0 ? index : step.cases.findLastIndex(({ when }) => !when);
  const chosen = step.cases[taken];
  if (!chosen) {
    script.index++;
    return undefined;
  }
  const close = (steps: Step[]): Step => ({
    ...step,
    cases: branchOf(step.cases.with(taken, { ...chosen, steps })).cases,
  });
  script.enter({ step, close }, chosen.steps);
  return aim;
}

async function enterLoop(attempt: Attempt, script: Script, step: Control<"forEach">): Promise<undefined> {
  const { locals, params, outputs, values } = attempt;
  const source = locals[step.list] ?? params[step.list] ?? outputs[step.list];
  const items = itemsOf(step, source, values);
  if (items.length === 0 && !attempt.run.options.verify) checkNoneMeant(step, source, values);
  for (const item of items) checkValues(step.steps, item, script.callees);
  const gathered = outputsOf(step.steps).map((name): [string, Json[]] => [name, []]);
  const block: Block = {
    step,
    locals: items.shift(),
    close: (steps) => ({ ...step, steps }),
    repeats(): boolean {
      for (const [name, all] of gathered) all.push(attempt.outputs[name] ?? null);
      for (const [name] of gathered) delete attempt.outputs[name];
      block.locals = items.shift();
      if (!block.locals) Object.assign(attempt.outputs, Object.fromEntries(gathered));
      return block.locals !== undefined;
    },
  };
  if (block.locals) {
    script.enter(block, step.steps);
  } else {
    Object.assign(attempt.outputs, Object.fromEntries(gathered));
    script.index++;
  }
}

function enterCall({ values }: Attempt, script: Script, step: Control<"call">): undefined {
  const locals = Object.fromEntries(
    Object.entries(step.params ?? {}).map(([name, text]) => [name, fill(text, values)]),
  );
  script.enter({ step, locals, close: () => step }, script.callees.get(calleeKey(step))?.steps ?? []);
}

/** Waits until the screen offers one of the ways. The first costs no more than any other step. */
async function choose({ run, values }: Attempt, ways: Way[]): Promise<{ index: number; aim?: Aim }> {
  const { surface } = run;
  const first = ways[0]?.when ? undefined : ways[0]?.steps[0];
  const next = first && !isControl(first) ? first : undefined;
  const calm = ways.some(({ when }) => when) ? "all" : "requests";
  const { aim, signs } = await surface.watch({
    values,
    ...(next ? probeForNext(next, needsLeave(run, next)) : { calm }),
    quietMs: 0,
  });
  if (aim && !isObstacle(aim)) return { index: 0, aim };

  const offered = async (): Promise<number> => wayOffered(ways, sceneOf(await surface.watched(), values));
  const index = await offered();
  const of = signsOfWays(ways);
  if (index >= 0 || of.length === 0) return { index };
  const last = { conditions: [{ is: "any" as const, of }], baseline: { measures: [], signs } };
  await surface.watch({ values, last, calm: "requests", quietMs: surface.quietMs });
  return { index: await offered() };
}
