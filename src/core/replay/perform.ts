// Performing one stored step, and finding out what became of it.

import type { Action } from "../action.js";
import { isUrl, resolve } from "../apps.js";
import { PreactError } from "../errors.js";
import type { Write } from "../executor.js";
import type { Aim } from "../locate/aim.js";
import { isMet, type Probe, type Sighting } from "../locate/watch.js";
import type { Values } from "../params.js";
import type { Attempt } from "../run/attempt.js";
import { type Entry, toolPrint } from "../run/journal.js";
import type { Step } from "../skill.js";
import { isSetting, targetOf } from "../step.js";
import { fill, matcher } from "../template.js";
import { fateOf, isExpected } from "../writes.js";
import { aimDrop } from "./drop.js";
import { type Outcome, outcomeOf } from "./outcome.js";

/** A step whose input has been sent. */
export interface Sent {
  step: Step;
  aim: Aim;
  /** With the secrets that it typed, which are read back like any other text. */
  values: Values;
  entry?: Entry;
}

/** Gives nothing if the input reached nothing, as when the page moved under the pointer. */
export async function send(attempt: Attempt, stored: Step, aim: Aim): Promise<Sent | undefined> {
  const { run } = attempt;
  // Where writes cannot be seen, seeing none does not mean that none was sent. Only the screen can tell.
  const step = run.surface.writes() ? stored : { ...stored, writes: undefined };
  const values = "text" in step ? await run.valuesFor(step.text, attempt.values, aim.element) : attempt.values;
  const action: Action =
    step.type === "drag"
      ? { type: "drag", at: { ref: aim.element?.ref ?? "" }, ...(await aimDrop(attempt, step)) }
      : actionFor(step, aim, values, run.options.start ?? run.surface.location);
  run.checkBounds(action, aim.element);

  const fingerprint = fingerprintOf(step, aim, values);
  const intent = fill(step.intent, attempt.values);
  const entry = step.commit
    ? await run.journal.open({ intent, fingerprint, by: "replay", isGuess: !step.writes })
    : undefined;
  try {
    const output = await run.perform(action, aim.element);
    if ("as" in step && step.as) attempt.outputs[step.as] = output ?? null;
    return { step, aim, values, entry };
  } catch (error) {
    if (isUnsent(error)) await run.journal.withdraw((each) => each === entry);
    if (PreactError.is(error, "missed")) return undefined;
    throw error;
  }
}

/** Whether an action that threw this is known to have done nothing. */
export function isUnsent(error: unknown): boolean {
  return PreactError.is(error, "missed") || PreactError.is(error, "unsupported");
}

export function probeFor({ step, aim, values }: Sent): Pick<Probe, "last" | "values"> {
  return { values, last: { conditions: step.after ?? [], baseline: aim.baseline, own: targetOf(step) } };
}

/** Waits as long as the evidence warrants, and settles the journal. Gives the last sighting too. */
export async function confirm(
  attempt: Attempt,
  sent: Sent,
  first: Sighting,
  isSignIn = false,
): Promise<{ outcome: Outcome; sighting: Sighting }> {
  const { run } = attempt;
  const { step, aim, values } = sent;
  const before = aim.baseline.signs;
  const judge = (sighting: Sighting, writes: readonly Write[]): Outcome =>
    outcomeOf({ step, values, before, sighting, writes });
  const hasEffect = !step.after?.length || isMet(first.effect);
  if (hasEffect && !step.commit) return { outcome: { is: "done" }, sighting: first };

  let sighting = first;
  const answered = run.surface.writes()?.filter(({ status }) => status !== undefined) ?? [];
  const early = judge(first, await run.writes(values));
  if (!hasEffect && early.is !== "done" && early.code !== "refused") {
    const isBlind = step.commit && !step.writes;
    const quietMs = isBlind ? run.settings.timeouts.commitMs : run.surface.quietMs - run.surface.glanceMs;
    sighting = await run.surface.watch({ ...probeFor(sent), calm: "requests", quietMs });
  }

  const writes = await writesOf(attempt, sent, !step.after?.length || isMet(sighting.effect));
  // What showed before the server had answered may have been optimistic, and been taken back since.
  if (writes.some((write) => !answered.includes(write)) && fateOf(writes) === "accepted")
    sighting = await run.surface.watch({ ...probeFor(sent), calm: "requests" });
  const outcome = judge(sighting, writes);
  if (isSignIn && !step.commit) return { outcome: uncommitted(outcome), sighting };
  const intent = fill(step.intent, attempt.values);
  const entry =
    sent.entry ?? (outcome.fate && (await run.journal.open({ intent, fingerprint: aim.fingerprint, by: "replay" })));
  if (entry && outcome.fate) await run.journal.close(entry, { fate: outcome.fate, writes });
  else await run.journal.withdraw((each) => each === entry);
  if (outcome.is === "done" && outcome.fate === "accepted") await run.journal.acceptGuesses();
  return { outcome, sighting };
}

/** Signing in changes none of the app's data, so whatever became of it, nothing is left in doubt. */
function uncommitted(outcome: Outcome): Outcome {
  if (outcome.is === "done") return { is: "done" };
  return {
    is: outcome.is,
    problem: outcome.problem,
    code: outcome.code === "commit_unknown" ? "no_effect" : outcome.code,
  };
}

/** An app may save a moment after it has shown the outcome, and on its own clock. */
async function writesOf({ run }: Attempt, { step, values }: Sent, mayStillCome: boolean): Promise<Write[]> {
  const expected = step.commit ? (step.writes ?? []) : [];
  const awaited = (all: readonly Write[]): Write[] =>
    all.filter((write) => expected.some((each) => isExpected(write, each, values)));
  const writes = await run.writes(values, (all) => {
    const answered = all.filter(({ status }) => status !== undefined);
    const hasFailed = answered.some((write) => !write.background && fateOf([write]) !== "accepted");
    return (
      !mayStillCome || hasFailed || expected.every((each) => answered.some((write) => isExpected(write, each, values)))
    );
  });
  return [...new Set([...writes, ...awaited(run.surface.writes() ?? [])])];
}

/** The earlier commit that the step would repeat: the same press, or another that sent the same write. */
export function repeatedBy({ run, values }: Attempt, step: Step, aim: Aim): Entry | undefined {
  if (!step.commit || isSetting(step)) return undefined;
  const hasSentIt = ({ by, fate, writes = [] }: Entry): boolean =>
    by === "doer" &&
    fate !== "refused" &&
    writes.some((write) => step.writes?.some((each) => each.carries.length > 0 && isExpected(write, each, values)));
  return run.journal.repeated(fingerprintOf(step, aim, values), "replay") ?? run.journal.entries.find(hasSentIt);
}

function fingerprintOf(step: Step, aim: Aim, values: Values): string | undefined {
  return step.type === "tool" ? toolPrint({ name: step.name, args: argsOf(step, values) }) : aim.fingerprint;
}

function argsOf({ args = {} }: Extract<Step, { type: "tool" }>, values: Values): Values {
  return Object.fromEntries(Object.entries(args).map(([name, text]) => [name, fill(text, values)]));
}

function actionFor(step: Exclude<Step, { type: "drag" }>, { element }: Aim, values: Values, base: string): Action {
  const at = { ref: element?.ref ?? "" };
  switch (step.type) {
    case "click": {
      const { type, intent, target, before, after, commit, writes, ...options } = step;
      return { type, at, ...options };
    }
    case "fill":
      return { type: "fill", at, text: fill(step.text, values) };
    case "type":
      return { type: "type", text: fill(step.text, values) };
    case "key":
      return { type: "key", keys: step.keys };
    case "select":
      return {
        type: "select",
        at,
        option: element?.options?.find(matcher(step.option, values)) ?? fill(step.option, values),
      };
    case "check":
      return { type: "check", at, checked: step.checked };
    case "hover":
      return { type: "hover", at };
    case "upload":
      return { type: "upload", at, files: step.files.map((path) => fill(path, values)) };
    case "download":
      return { type: "download", at, as: step.as };
    case "open": {
      if (step.address === undefined) return { type: "open", target: base };
      const isWeb = isUrl(step.address) || (isUrl(base) && step.address.startsWith("/"));
      const encoded = Object.fromEntries(
        Object.entries(values).map(([name, value]) => [name, encodeURIComponent(value)]),
      );
      return { type: "open", target: isWeb ? resolve(fill(step.address, encoded), base) : fill(step.address, values) };
    }
    case "back":
      return { type: "back" };
    case "switch":
      return { type: "switch", surface: step.surface };
    case "tool":
      return { type: "tool", name: step.name, args: argsOf(step, values) };
    case "read":
    case "ask":
    case "signIn":
    case "branch":
    case "forEach":
    case "call":
      throw new PreactError("internal", `A ${step.type} step sends no input. Please report this.`);
  }
}
