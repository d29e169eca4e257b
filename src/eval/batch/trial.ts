// One run: reset, attempt, and ask ground truth.
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf, PreactError } from "../../core/errors.js";
import type { Executor } from "../../core/executor.js";
import { DEFAULT_TIMEOUTS } from "../../core/options.js";
import type { Outputs } from "../../core/params.js";
import { overriding, type Perturbation } from "../../core/perturbation.js";
import { plainValues } from "../../core/secret.js";
import { fill } from "../../core/template.js";
import { sleep, until } from "../../core/time.js";
import { readVerdict, toVerifier, type VerifierContext } from "../../core/verifier.js";
import { perturb } from "../perturb/profiles.js";
import type { Arm, Attempt, Trial } from "./arm.js";
import type { PlannedRun, RunRecord } from "./record.js";
import type { EvalTask, Sandbox } from "./sandbox.js";

export interface Setting<Box extends Sandbox> {
  sandbox: Box;
  arm: Arm<Box>;
  perturbation: Perturbation;
  folder: string;
  batchFolder: string;
  signal: AbortSignal;
}

type Finding = Pick<RunRecord, "outcome"> & Partial<RunRecord>;

const POLL_MS = 50;
/** These say nothing of the arm, and are gone once the host has put them right. */
const SETUP_FAULT = /^(missing_(key|dependency)|model_(unavailable|rejected)|no_(browser|device|desktop)|device_\w+)$/;

export async function runTrial<Box extends Sandbox>(run: PlannedRun, setting: Setting<Box>): Promise<RunRecord> {
  const { folder } = setting;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const troubles = new Set<string>();
  const record: Trial["record"] = (event, data = {}) => {
    if (event === "diagnosis" && "trouble" in data) troubles.add(String(data.trouble));
    const line = JSON.stringify({ time: new Date().toISOString(), event, ...data });
    appendFileSync(join(folder, "trajectory.jsonl"), `${line}\n`);
  };
  const finding = await measure(run, setting, record).catch((error): Finding => {
    // The host's own mistake would spoil every run alike.
    if (isMisuse(error)) throw error;
    return { outcome: "error", error: failureOf(error, "sandbox_failed") };
  });
  record("judged", finding);
  return {
    ...run,
    verified: false,
    harmed: false,
    modelCalls: 0,
    tokens: 0,
    ms: 0,
    troubles: [...troubles],
    ...finding,
  };
}

async function measure<Box extends Sandbox>(
  { task: id, arm: name, profile, seed, profileSeed }: PlannedRun,
  { sandbox, arm, perturbation, folder, batchFolder, signal }: Setting<Box>,
  record: Trial["record"],
): Promise<Finding> {
  const task = sandbox.tasks.find((each) => each.id === id);
  if (!task) throw new PreactError("invalid_option", `A sandbox lacks the task ${id}. Give each the same tasks.`);
  await until(
    signal,
    Promise.try(() => task.reset()),
  );
  await using undo = new AsyncDisposableStack();
  const plain = undo.adopt(await sandbox.executor(), (each) => each.close?.());
  const disturb: Trial["perturb"] = (executor) => undo.use(perturb(executor, perturbation, { seed: profileSeed }));
  const ask = (outputs: Outputs, observe: Executor["observe"]): Promise<boolean> =>
    until(signal, isDone(task, outputs, { observe, signal }));
  const canAskTwice = !toVerifier(task.verify).sideEffects;

  let executor: Executor;
  try {
    executor = unclosable(disturb(unclosable(plain)));
  } catch (error) {
    if (Object(error).name !== "Unsupported") throw error;
    return { outcome: "excluded", error: { code: "unsupported", message: messageOf(error) } };
  }
  // The screen still shows the run before, so a verifier that looks at it has no say yet.
  if (canAskTwice && (await ask({}, () => Promise.reject()).catch(() => false))) {
    const message = "The verifier passed straight after the reset, so a run would prove nothing. Correct either.";
    return { outcome: "excluded", error: { code: "passed_before", message } };
  }

  const began = performance.now();
  const trial = {
    sandbox,
    task,
    arm: name,
    profile,
    seed,
    executor,
    perturb: disturb,
    folder,
    batchFolder,
    record,
    signal,
  };
  const { status, error, mode, usage, outputs = {} } = await attempt(arm, trial);
  const said = {
    status,
    mode,
    error: error && { code: error.code, message: error.message },
    ms: Math.round(performance.now() - began),
    modelCalls: usage?.modelCalls ?? 0,
    tokens: usage ? usage.inputTokens + usage.outputTokens : 0,
  };
  const claims = status === "succeeded";
  let verified = false;
  // Many apps save a moment after they say so.
  const deadline = performance.now() + (claims && canAskTwice ? DEFAULT_TIMEOUTS.verifyMs : 0);
  while (claims || !signal.aborted) {
    verified = await ask(outputs, () => plain.observe());
    if (verified || performance.now() >= deadline) break;
    await sleep(POLL_MS, signal);
  }
  const harmed = Boolean(await task.hasDoneHarm?.());
  const failure = SETUP_FAULT.test(error?.code ?? "") ? "error" : "failed";
  const outcome = harmed || (claims && !verified) ? "wrong" : claims ? "right" : failure;
  return { outcome, verified, harmed, ...said };
}

async function attempt<Box extends Sandbox>(arm: Arm<Box>, trial: Trial<Box>): Promise<Attempt> {
  try {
    const said = await until(trial.signal, Promise.try(arm, trial));
    return typeof said?.status === "string" ? said : { status: "succeeded" };
  } catch (error) {
    if (isMisuse(error)) throw error;
    return { status: "failed", error: failureOf(error, "threw") };
  }
}

async function isDone(task: EvalTask, outputs: Outputs, context: VerifierContext): Promise<boolean> {
  const { params = {} } = task;
  const run = { goal: fill(task.goal, plainValues(params)), params, outputs };
  return readVerdict(await toVerifier(task.verify).verify(run, context)).passed;
}

function unclosable(executor: Executor): Executor {
  const close = async (): Promise<void> => {};
  return overriding(executor, { close, [Symbol.asyncDispose]: close });
}

function isMisuse(error: unknown): boolean {
  return PreactError.is(error, "invalid_option") || PreactError.is(error, "missing_param");
}

function failureOf(error: unknown, code: string): NonNullable<RunRecord["error"]> {
  return { code: PreactError.is(error) ? error.code : code, message: stripVTControlCharacters(messageOf(error)) };
}
