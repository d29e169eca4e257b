// One action of a doer's, through the journal. Nobody knows yet which are commits, so each is written down as one.

import type { Action } from "../action.js";
import { mayCommit } from "../compile/commits.js";
import { moveOf } from "../compile/moves.js";
import { uniqueName } from "../compile/parameters.js";
import type { Moment } from "../compiler.js";
import { PreactError } from "../errors.js";
import { baselineFor } from "../locate/conditions.js";
import { fingerprint } from "../locate/signs.js";
import { Tree } from "../locate/tree.js";
import { sceneOf } from "../locate/watch.js";
import type { Json } from "../params.js";
import { clearAfter } from "../recover/for-doer.js";
import { isUnsent } from "../replay/perform.js";
import { describeWrite, usesSocket } from "../writes.js";
import type { Attempt } from "./attempt.js";
import { fateOfMove } from "./doings.js";
import { type Entry, toolPrint } from "./journal.js";

export interface Deed {
  /** As it is to be sent, with its secrets. */
  action: Action;
  intent: string;
  /** Its `after` and `writes` are filled in here. */
  moment: Moment;
}

/** These leave the screen as it is more often than not, so no reaction is waited for. */
const PASSIVE: ReadonlySet<string> = new Set(["hover", "scroll", "download", "tool", "switch"]);

/** `session` is aborted if a failure leaves the fate of a commit open, so that the doer cannot try it another way. */
export async function doDeed(
  attempt: Attempt,
  { action, intent, moment }: Deed,
  session: AbortController,
): Promise<{ result: Json | undefined; commit: boolean }> {
  const { run } = attempt;
  const { journal } = run;
  const tree = Tree.of(moment.before);
  const element = tree.get(moment.ref);
  const isPress = action.type === "click" || action.type === "key";
  const pressPrint = element && isPress ? fingerprint(tree, element) : undefined;
  const print = action.type === "tool" ? toolPrint(action) : pressPrint;
  const earlier = journal.repeated(print, "doer");
  if (earlier) {
    throw new PreactError("commit_repeated", `That was sent already, and may not be sent twice: ${earlier.intent}.`);
  }
  if (action.type === "tool") run.host.toolNamed(action.name);

  session.signal.throwIfAborted();
  const entry = await journal.open({ intent, fingerprint: print, by: "doer" });
  let isSent = false;
  try {
    const result = await run.perform(action, element);
    isSent = true;
    await awaitReaction(attempt, moment);
    const path = action.type === "click" ? await run.surface.downloaded() : undefined;
    if (path !== undefined) asDownload(attempt, moment, path);
    const after = await clearAfter(attempt, moment, intent);
    return { result, commit: await settle(attempt, entry, { ...moment, after }) };
  } catch (error) {
    const isHarmless = !mayCommit(action, element) && !run.surface.writes()?.length;
    if ((!isSent && isUnsent(error)) || isHarmless) await journal.withdraw((each) => each === entry);
    else if (entry.fate === "unknown") session.abort(error);
    throw error;
  }
}

/** A click that turns out to fetch a file is a download. */
export function asDownload({ run, outputs, values }: Attempt, moment: Moment, path: string): void {
  const as = uniqueName("file", Object.keys(values));
  moment.action = { type: "download", at: { ref: moment.ref ?? "" }, as };
  moment.output = run.files.add(path);
  outputs[as] = path;
}

async function awaitReaction({ run, values }: Attempt, moment: Moment): Promise<void> {
  const { surface } = run;
  const { action, before, ref } = moment;
  const conditions = PASSIVE.has(action.type) ? [] : [{ is: "changed" as const }];
  const last = { conditions, baseline: baselineFor(conditions, sceneOf(before, values)) };
  // Where the app cannot be seen at work, a press that may be a commit is given longer to show its effect.
  const isPatient = surface.isPolled && mayCommit(action, Tree.of(before).get(ref));
  await surface.watch({ values, last, calm: "all", quietMs: isPatient ? surface.quietMs : surface.glanceMs });
  if (surface.writes() && action.type !== "tool" && action.type !== "switch") moment.writes = await run.writes(values);
  moment.usedSocket = usesSocket(surface.writes());
  moment.after = await surface.watched();
}

/** Gives the entry its fate, or strikes it out. True if the action was a commit that may have gone through. */
export async function settle({ run: { journal }, values }: Attempt, entry: Entry, moment: Moment): Promise<boolean> {
  const { writes = [] } = moment;
  const outcome = fateOfMove(moveOf(moment), values);
  if (!outcome) {
    await journal.withdraw((each) => each === entry);
    return false;
  }
  // Now that the app is seen to write, the presses that only looked like commits were none.
  if (writes.length > 0)
    await journal.withdraw(({ isGuess, usedSocket, by }) => isGuess === true && !usedSocket && by === "doer");
  await journal.close(entry, { ...outcome, writes, usedSocket: moment.usedSocket });
  if (outcome.fate === "accepted") await journal.acceptGuesses();
  if (outcome.fate === "unknown" && !outcome.isGuess) {
    throw new PreactError("commit_unknown", `${entry.intent}: ${writes.map(describeWrite).join(", and ")}.`);
  }
  return outcome.fate !== "refused";
}
