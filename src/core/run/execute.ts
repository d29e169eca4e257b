// Around a task: its turn, its key, and its result, however it ends.
import { messageOf } from "../errors.js";
import type { Library } from "../library.js";
import type { RunResult } from "../result.js";
import type { Claim } from "../store.js";
import { confirmEarlierWork } from "./earlier-work.js";
import { checkSameRequest, claimKey, isSameRequest, requestOf } from "./key.js";
import { Patience } from "./patience.js";
import { failedResult, resultOf } from "./results.js";
import type { Run } from "./run.js";
import { Task } from "./task.js";

/** `turn` resolves when the executors are free. */
export async function execute(run: Run, library: Library, turn: () => Promise<void>): Promise<RunResult> {
  const { key } = run.options;
  const task = new Task(run, library);
  const patience = new Patience(run.settings.timeouts.callMs, run.signal);
  let claim: Claim | undefined;
  let result: RunResult;

  async function carryOut(): Promise<RunResult> {
    try {
      await patience.wait(task.carryOut());
      return resultOf(run, task);
    } catch (error) {
      return failedResult(run, task, error);
    }
  }

  async function carryOutOnce({ record, write }: Claim): Promise<RunResult> {
    checkSameRequest(run, record);
    if (record?.result) {
      run.notes.push("A run with this key has succeeded already, so nothing was done.");
      return { ...resultOf(run, task), ...record.result };
    }
    await turn();
    const request = requestOf(run);
    run.save = (commits) => write({ request, commits });
    const earlier = record?.commits.some(({ fate }) => fate !== "refused") ? record.commits : undefined;
    if (earlier) await confirmEarlierWork(run, library);
    const result = earlier ? resultOf(run, { attempt: task.attempt, verified: true }) : await carryOut();

    const { status, verified, mode, outputs, skill } = result;
    const commits = earlier ?? run.vault.maskData(run.journal.commits);
    const done = status === "succeeded" && { result: { verified, mode, outputs, ...(skill && { skill }) } };
    // The journal is durable already, so failing here can only make the next run more cautious.
    await write({ request, commits, ...done }).catch((error) => {
      run.notes.push(`store_failed: The result was not kept with its key. ${messageOf(error)}`);
    });
    return result;
  }

  try {
    claim = key === undefined ? undefined : await claimKey(run.settings, key, patience);
    result = await (claim ? carryOutOnce(claim) : turn().then(carryOut));
  } catch (error) {
    const earlier = claim?.record && isSameRequest(run, claim.record) ? claim.record.commits : [];
    result = failedResult(run, task, error, earlier);
  } finally {
    run.surfaces.leave();
    await claim?.release().catch((error) => run.notes.push(`The key could not be released: ${messageOf(error)}`));
    patience.end();
  }
  result.notes = run.notes.map((note) => run.vault.mask(note));
  run.emit("end", result);
  // A listener for "end" that throws leaves a note too.
  result.notes.push(...run.notes.slice(result.notes.length));
  return result;
}
