// Which ticks select rows for a bulk action. That action would also take any row that was ticked before the run.
import { columnOf } from "../locate/labels.js";
import { namesRecord } from "../locate/locate.js";
import { LISTS } from "../locate/roles.js";
import { otherTickedRows, rowOfBox } from "../locate/ticks.js";
import type { Step } from "../skill.js";
import { allSteps, targetOf, ticksAfter } from "../step.js";
import type { Move } from "./moves.js";

/** Words by which a box or a button speaks of a selection. */
const SELECTION = /\b(select(ed|ion)?|checked|ticked|marked|completed|bulk)\b/i;
/** Buttons that keep each box as it stands. */
const SAVES = /^save( (all|changes|settings|and \w+))?$/i;
/** Buttons that do so in a form, though a list of bulk actions may end in one too. */
const ENDS_FORM = /^(save|update|submit|apply|ok|done|confirm|continue|next)\b/i;

/** Marks those ticks as `alone`. Each step is that of the move at its index, and `rest` follows them. */
export function withSelections(steps: Step[], moves: Move[], rest: Step[]): Step[] {
  /** Where other rows were ticked in the lesson, that is how the column is meant to be. */
  const shared = new Set<string>();
  let own = 0;
  const columns = steps.map((step, index) => {
    const { before: tree, element } = moves[index] as Move;
    const ticked = own;
    own = ticksAfter(step, own);
    if (step.type !== "check" || !step.checked || element?.role !== "checkbox") return undefined;
    const { target } = step;
    if (!(target.record || namesRecord(target)) || !rowOfBox(tree, element, target)) return undefined;
    const header = columnOf(tree, element) ?? "";
    const list = tree.closest(element, LISTS);
    const column = JSON.stringify([list?.role, list?.name, header]);
    if (otherTickedRows(tree, element, target).length > ticked) shared.add(column);
    const later = [...steps.slice(index + 1), ...allSteps(rest)];
    return selects(step, `${header} ${element.name}`.trim(), later) ? column : undefined;
  });
  return steps.map((step, index) => {
    const column = columns[index];
    return step.type === "check" && column && !shared.has(column) ? { ...step, alone: true } : step;
  });
}

/** Whether the tick chooses what a later step acts on, and is not itself the change that is wanted. */
function selects(tick: Step, label: string, later: Step[]): boolean {
  const end = later.findIndex((step) => step.type === "download" || (step.commit && step.type !== "check"));
  const actions = later.slice(0, end + 1).filter(({ type }) => type !== "check");
  if (actions.length === 0) return false;
  const names = actions.map((step) => targetOf(step)?.name ?? "");
  if (names.some((name) => SELECTION.test(name))) return true;
  const button = actions.map(targetOf).find((target) => target?.role === "button")?.name ?? "";
  if (SAVES.test(button)) return false;
  return SELECTION.test(label) || !(tick.commit || (label !== "" && ENDS_FORM.test(button)));
}
