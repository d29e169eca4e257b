// Learning from a doer that drives the app itself. Nothing can be stopped beforehand, so all is settled afterwards.
import type { Moment } from "../compiler.js";
import type { Witnessed } from "../doer.js";
import { PreactError } from "../errors.js";
import { textOf } from "../locate/labels.js";
import { Tree } from "../locate/tree.js";
import { until } from "../time.js";
import { relevantWrites, usesSocket } from "../writes.js";
import type { Attempt } from "./attempt.js";
import { asDownload, settle } from "./deed.js";
import { describeAction } from "./doings.js";
import type { Typist } from "./typist.js";

/** Adds what was done to `kept`, even if the work fails half-way. */
export async function witness(
  attempt: Attempt,
  typist: Typist,
  work: Witnessed,
  kept: Moment[],
  signal: AbortSignal,
  startOver?: () => Promise<void>,
): Promise<void> {
  const { run } = attempt;
  const { journal } = run;
  if (run.options.beforeCommit) {
    const advice = "Teach the task in a run without it.";
    throw new PreactError("commit_declined", `beforeCommit cannot hold back a doer that is only recorded. ${advice}`);
  }
  const earlier = journal.entries.find(({ fate }) => fate !== "refused");
  if (earlier)
    throw new PreactError("commit_repeated", `A doer that is only recorded might send this again: ${earlier.intent}.`);

  await run.surfaces.enter();
  await startOver?.();
  // It stays, as a commit of unknown fate, if the process dies or the recording is lost.
  const whole = await journal.open({ intent: "Whatever the recorded doer did", by: "doer" });
  const { moments, failure } = await until(signal, work(run.surface.executor)).catch(async (error) => {
    if (PreactError.is(error, "unsupported")) await journal.withdraw((each) => each === whole);
    throw error;
  });
  const failures: unknown[] = failure ? [failure] : [];
  for (const moment of moments) {
    await admit(attempt, typist, moment).catch((error) => failures.unshift(error));
    kept.push(moment);
  }
  await journal.withdraw((each) => each === whole);
  if (failures.length > 0) throw failures[0];
}

async function admit(attempt: Attempt, typist: Typist, moment: Moment): Promise<void> {
  const { run, values } = attempt;
  const tree = Tree.of(moment.before);
  const element = tree.get(moment.ref);
  const { action, writes, output } = moment;
  moment.usedSocket = usesSocket(writes);
  moment.writes = writes && relevantWrites(writes, moment.before.location, values);
  moment.action =
    action.type === "upload"
      ? { ...action, files: action.files.map((name) => run.files.pathOf(name)) }
      : typist.record(action, element, tree);
  if (output !== undefined) asDownload(attempt, moment, output);
  if (action.type === "read") {
    if (!element) throw new PreactError("invalid_action", `There is nothing on the screen to read as ${action.as}.`);
    moment.output = attempt.outputs[action.as] = run.vault.mask(textOf(tree, element));
  }

  const intent = describeAction(moment.action, element, tree);
  const commit = await settle(attempt, await run.journal.open({ intent, by: "doer" }), moment);
  attempt.report({ intent, rung: "doer", commit }, performance.now());
}
