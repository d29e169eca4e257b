// Gives each action what must be true before it and after it, and says whether it is a commit.
import type { Recording } from "../compiler.js";
import { holds } from "../locate/conditions.js";
import { sceneOf } from "../locate/watch.js";
import type { Values } from "../params.js";
import { ruledSlotsIn } from "../rules.js";
import type { Condition, ExpectedWrite, Fact, Step } from "../skill.js";
import { allSteps, isSetting, targetOf, textEnteredBy } from "../step.js";
import { slotsOf } from "../template.js";
import { expectedWrites } from "../writes.js";
import { actionsOf } from "./actions.js";
import { withoutBlanks } from "./blanks.js";
import { looksLikeCommit, mayCommit } from "./commits.js";
import { effectsOf, identityOnly, stateAfter } from "./conditions.js";
import type { Move } from "./moves.js";
import { highlightedBefore, pageIdentityOf, searchResultOf, startOf, statesAskedFor } from "./preconditions.js";
import { withSelections } from "./selections.js";
import { signInOf } from "./sign-in.js";
import type { Wording } from "./wording.js";

export function stepsOf(moves: Move[], wording: Wording, recording: Recording): Step[] {
  const planned = actionsOf(moves, wording, recording);
  const readings = moves.flatMap(({ output }) => output ?? []);
  const { rest = [] } = recording;
  const writesLater = allSteps(rest).some(({ writes }) => writes);
  const lastWrite = writesLater ? moves.length : moves.findLastIndex(({ writes }) => writes.length > 0);
  const signing = new Set(signInOf(moves));
  const ruled = ruledSlotsIn(planned.map(({ step }) => step));
  /** What the steps since the last commit have set, which the next one checks again. */
  let fields: Fact[] = [];

  const steps = planned.map(({ step, move, wording }, index) => {
    const own = targetOf(step);
    const isExempt = signing.has(move);
    const writes =
      isExempt || isSupersededDraft(moves, index, wording.values)
        ? []
        : expectedWrites(move.writes, wording.values).map((write) => asEntered(write, ruled));
    // An app that is seen to write later would have been seen to write here, unless it did so through a socket.
    const isLast = index === moves.length - 1 && rest.length === 0;
    const mayBeBlind =
      step.type === "tool" ||
      ((index > lastWrite || move.usedSocket === true) && writes.length === 0 && !isExempt && step.type !== "download");
    const isBlindCommit = mayBeBlind && (isLast ? mayCommit(move.action, move.element) : looksLikeCommit(move));
    const isCommit = writes.length > 0 || isBlindCommit;

    const state = stateAfter(move, isSetting(step) ? textEnteredBy(step) : undefined, wording);
    const following = planned[index + 1]?.step;
    const outlook = { wording, readings, isBlindCommit, isCommit, own, next: following && targetOf(following) };
    const after = state && own ? [state] : isPassive(step, move) ? [] : effectsOf(move, outlook);

    const before: Condition[] = [...pageIdentityOf(move, wording), ...highlightedBefore(move, wording)];
    if (index === 0 && recording.fromStart && !recording.start && before.length === 0)
      before.push(...startOf(move, wording));
    if ((isCommit || step.type === "read") && !own?.record) before.push(...searchResultOf(move, moves, wording));
    if (isCommit || step.type === "click") {
      const scene = sceneOf(move.before.screen, wording.values);
      const stillSet = fields.filter((fact) => holds(fact, scene));
      if (isCommit) before.push(...stillSet, ...statesAskedFor(move, moves, wording));
      fields = isCommit ? [] : stillSet;
    }
    const isSecret = state?.is === "set" && slotsOf(state.value ?? "").some((name) => recording.secrets.includes(name));
    if (state?.is === "set" && own && isSetting(step) && !isSecret)
      fields.push({ ...state, target: identityOnly(own) });

    return withoutBlanks({ ...step, before, after, commit: isCommit || undefined, writes });
  });
  return withSelections(steps, moves, rest);
}

/** A value that was reformatted travels in its new spelling. That the old one fits as well may be chance. */
function asEntered(write: ExpectedWrite, ruled: string[]): ExpectedWrite {
  const used = write.carries.filter((name) => !name.includes("|") || ruled.includes(name));
  return { ...write, carries: used.filter((name) => !used.some((slot) => slot.startsWith(`${name}|`))) };
}

/** Whatever the screen did meanwhile was not this step's doing. */
function isPassive({ type }: Step, { output }: Move): boolean {
  return ["read", "download", "tool", "switch", "hover"].includes(type) || (type === "ask" && output !== undefined);
}

/** An editor saves drafts as one types. Only the write that carries the text last has to be accepted. */
function isSupersededDraft(moves: Move[], index: number, values: Values): boolean {
  const carriedBy = (some: Move[]): string[] =>
    some.flatMap(({ writes }) => expectedWrites(writes, values)).flatMap(({ carries }) => carries);
  const later = moves.slice(index + 1);
  if (moves[index]?.action.type !== "fill" || later.every(({ writes }) => writes.length === 0)) return false;
  return carriedBy(moves.slice(index, index + 1)).every((name) => carriedBy(later).includes(name));
}
