// The name of an uploaded file shows on the screen, and will be another next time.
import { fileNameOf } from "../run/files.js";
import type { Condition, Step } from "../skill.js";
import { anyNumbers, literal } from "../template.js";
import type { Move } from "./moves.js";

export function withAnyFileName(steps: Step[], moves: Move[]): Step[] {
  const names = moves
    .flatMap(({ action }) => (action.type === "upload" ? action.files : []))
    .map((path) => anyNumbers(literal(fileNameOf(path))));
  if (names.length === 0) return steps;
  const loosen = (conditions: Condition[]): Condition[] =>
    JSON.parse(JSON.stringify(conditions), (key, value) =>
      key === "name" || key === "path" ? names.reduce((text, name) => text.replaceAll(name, "{*}"), value) : value,
    );
  return steps.map((step) => ({
    ...step,
    ...(step.before && { before: loosen(step.before) }),
    ...(step.after && { after: loosen(step.after) }),
  }));
}
