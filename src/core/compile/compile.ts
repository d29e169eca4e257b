// The default compiler. It needs no model.

import type { Recording } from "../compiler.js";
import type { Values } from "../params.js";
import { lessonOf, typeOf } from "../recall/bind.js";
import { ruledSlotsIn } from "../rules.js";
import type { Param, Program, Step } from "../skill.js";
import { outputOf, outputsOf, slotsUsedBy } from "../step.js";
import { literal, rewrite, slotsOf } from "../template.js";
import { coincidencesIn } from "./coincidences.js";
import { withAnyFileName } from "./files.js";
import { listsOf, withTableRead } from "./lists.js";
import { withLoop, withOpenEnd } from "./loops.js";
import { movesOf } from "./moves.js";
import { withoutPaging } from "./paging.js";
import { inferParameters } from "./parameters.js";
import { withSignIn } from "./sign-in.js";
import { stepsOf } from "./steps.js";
import { tidy } from "./tidy.js";
import { Wording } from "./wording.js";

export function compile(recording: Recording): Program {
  const withRows = withTableRead(recording);
  const looped = withRows === recording ? undefined : programOf(withRows, true);
  const loopsOverRows = looped?.steps.some((step) => step.type === "forEach" && looped.outputs.includes(step.list));
  return looped && loopsOverRows ? looped : programOf(recording);
}

function programOf(recording: Recording, takesEveryRow = false): Program {
  const { secrets } = recording;
  const given = new Wording(recording.goal, recording.values, secrets);
  const moves = withoutPaging(tidy(movesOf(recording), recording.goal), given, takesEveryRow);
  const reads = moves.flatMap(({ action }) => outputOf(action) ?? []);
  const inferred = recording.infer
    ? inferParameters(recording.goal, moves, given, [...secrets, ...reads, ...Object.keys(recording.values)])
    : { goal: recording.goal, values: {} };
  const values = { ...recording.values, ...inferred.values };
  function compileWith(item: Values): Step[] {
    const flat = withAnyFileName(
      stepsOf(moves, new Wording(inferred.goal, { ...values, ...item }, secrets), recording),
      moves,
    );
    return recording.fromStart ? withSignIn(flat, { ...recording, values }, moves) : flat;
  }
  const plain = compileWith({});
  const { lists = {} } = recording;
  const wording = new Wording(inferred.goal, values, secrets);
  const looped = listsOf(lists, moves, wording).map((list) => withLoop(plain, list, compileWith));
  const found = looped.find(Boolean) ?? plain;
  const steps = recording.fromStart && given.asksForAll ? withOpenEnd(found) : found;
  const { answered } = recording;
  if (answered) steps.push({ type: "ask", intent: `Work out the ${answered}`, action: "answer", as: answered });

  const doubtful = recording.fromStart ? coincidencesIn(steps, values, wording) : [];
  const used = slotsUsedBy(steps).difference(new Set(doubtful));
  const text = pinUnused(inferred.goal, values, used);
  const names = new Set([...slotsOf(text), ...[...used].filter((name) => !reads.includes(name) || name in values)]);
  function paramOf(name: string): Param {
    if (secrets.includes(name)) return { type: "secret" };
    if ((lists[name]?.length ?? 1) !== 1) return { type: "list" };
    const isDate = ruledSlotsIn(steps).some((slot) => slot.startsWith(`${name}|date:`));
    return isDate ? { type: "text" } : typeOf(values[name] ?? "");
  }
  const params = Object.fromEntries([...names].map((name) => [name, paramOf(name)]));
  const inGoal = Object.fromEntries(Object.entries(values).filter(([name]) => slotsOf(text).includes(name)));

  const unused = Object.keys(values).filter((name) => !names.has(name));
  // Compiled again without them, so that no condition or write refers to a value that the skill does not take.
  if (unused.length > 0 && recording.fromStart) {
    const kept = Object.fromEntries(Object.entries(values).filter(([name]) => names.has(name)));
    return programOf({ ...recording, goal: text, values: kept, infer: false }, takesEveryRow);
  }
  return {
    phrasings: [{ text, lesson: lessonOf(inGoal, params) }],
    params,
    outputs: outputsOf(steps),
    steps,
  };
}

/** A value that no step uses cannot be varied, so it becomes part of the wording: any other value is then a miss. */
function pinUnused(goal: string, values: Values, used: Set<string>): string {
  const isUnused = (name: string): boolean => Object.hasOwn(values, name) && !used.has(name);
  return rewrite(goal, { slot: (name) => (isUnused(name) ? literal(values[name] ?? "") : `{${name}}`) });
}
