// A key's earlier run sent a commit and did not succeed. Nothing may be done again, so only ground truth can end it.
import { PreactError } from "../errors.js";
import type { Library } from "../library.js";
import { isCheck } from "../options.js";
import { recall } from "../recall/recall.js";
import type { Run } from "./run.js";
import { adoptCheck } from "./stored-check.js";
import { verify } from "./verify.js";

/** Acts on nothing. Throws `commit_unknown` unless the verifier, or else the skill's own check, finds the work done. */
export async function confirmEarlierWork(run: Run, library: Library): Promise<void> {
  const { verify: given, params = {} } = run.options;
  if (isCheck(given)) await run.findApp();
  if (!given) {
    const app = await run.findApp();
    const { match } = recall(await library.phrasebook(), { goal: run.goal, params, app, hasVerifier: false });
    if (match?.stored.skill.verify) adoptCheck(run, match.stored.skill.verify, match.params);
  }

  const unsettled = "An earlier run with this key sent a commit and did not succeed, so nothing was done.";
  const answer = await verify(run, {}, params, noScreen).catch((error) => {
    throw PreactError.is(error, "verifier_error")
      ? new PreactError("commit_unknown", `${unsettled} ${error.message}`)
      : error;
  });
  if (!answer?.passed) throw new PreactError("commit_unknown", unsettled);
  run.notes.push("An earlier run with this key did the work, as the verifier confirms.");
}

/** A "Saved" that shows now may be any later run's. */
async function noScreen(): Promise<never> {
  throw new PreactError("verifier_error", "A verifier that looks at the screen cannot judge an earlier run.");
}
