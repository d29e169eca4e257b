// What a doer's action was, in words and in the journal's terms.
import type { Action } from "../action.js";
import { looksLikeCommit } from "../compile/commits.js";
import { describeTarget } from "../compile/intent.js";
import { type Move, signsAround } from "../compile/moves.js";
import { signsIn } from "../compile/sign-in.js";
import type { Moment } from "../compiler.js";
import { nameOf } from "../locate/labels.js";
import { dataIn, dataOf } from "../locate/records.js";
import { RECORDS } from "../locate/roles.js";
import { complaintIn } from "../locate/signs.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Vault } from "../vault.js";
import { fateOf } from "../writes.js";
import type { Entry } from "./journal.js";

export function describeAction(action: Action, element: ScreenElement | undefined, tree: Tree): string {
  const verb = action.type.replace(/^./, (initial) => initial.toUpperCase());
  const record = element && tree.closest(element, RECORDS);
  const [key] = record ? dataIn(tree, record).map(dataOf) : [];
  const subject =
    element && describeTarget({ role: element.role, name: nameOf(tree, element) }) + (key ? ` of "${key}"` : "");
  const { text, option, keys, target, name, surface } = action as Partial<Record<string, string>>;
  const detail = text ?? option ?? keys ?? target ?? name ?? surface;
  return [
    verb,
    detail === undefined ? undefined : `"${detail}"`,
    detail !== undefined && subject ? "in" : undefined,
    subject,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The fields of an action that hold the doer's own words. */
const WORDED: ReadonlySet<string> = new Set(["text", "option", "target", "args", "files"]);

/** A copy with every secret masked, those that came to light after it was recorded included. */
export function maskMoment(
  { action, ref, before, after, writes, usedSocket, output }: Moment,
  vault: Vault,
  pressed: string[],
): Moment {
  const fields = Object.entries(action).map(([key, value]) => [key, WORDED.has(key) ? vault.maskData(value) : value]);
  return {
    action: Object.fromEntries(fields),
    ref,
    before: vault.maskScreen(before, pressed),
    after: vault.maskScreen(after, pressed),
    writes: writes?.map((write) => ({ ...write, ...vault.maskData({ url: write.url, body: write.body }) })),
    usedSocket,
    output: vault.maskData(output),
  };
}

/** Gives nothing if the move was no commit. */
export function fateOfMove(move: Move, values: Values): Pick<Entry, "fate" | "isGuess" | "mayRepeat"> | undefined {
  if (move.action.type === "tool") return { fate: "accepted" };
  const hasWritten = move.writes.length > 0;
  if (!hasWritten && !looksLikeCommit(move)) return undefined;

  const [before, after] = signsAround(move);
  const hasChanged = before.content !== after.content;
  const complaint = complaintIn(
    after.alerts.filter((text) => !before.alerts.includes(text)),
    values,
  );
  const isRejected = complaint?.rejected || after.invalid.length > before.invalid.length;
  if (signsIn(move))
    return isRejected || (hasWritten && fateOf(move.writes) === "refused") ? { fate: "refused" } : undefined;
  if (!hasWritten) {
    const fate = isRejected ? "refused" : hasChanged && !complaint ? "accepted" : "unknown";
    return { fate, isGuess: true, mayRepeat: fate === "accepted" };
  }
  const fate = fateOf(move.writes);
  // Only a number moved, as on a stepper. After "Saved", a second press would be a duplicate.
  return {
    fate: fate === "accepted" && isRejected ? "refused" : fate,
    mayRepeat: hasChanged && before.shape === after.shape,
  };
}
