// Going through all of a list before acting on it: for a loop's rows, and for a twin of the host's record.
import { PreactError } from "../errors.js";
import type { Aim } from "../locate/aim.js";
import { textOf } from "../locate/labels.js";
import { destinationOf, locate } from "../locate/locate.js";
import { pageControl } from "../locate/pager.js";
import { FIELDS, LISTS, RECORDS } from "../locate/roles.js";
import { namedRow, peersOf } from "../locate/rows.js";
import { Tree } from "../locate/tree.js";
import type { Json, Values } from "../params.js";
import { recordsIn, rowsIn } from "../readings.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import type { Step, Target } from "../skill.js";
import { allSteps, targetOf } from "../step.js";
import { fill } from "../template.js";
import { listedTwice, tooLong } from "./list-errors.js";
import { reopenerFor } from "./place.js";
import type { Script } from "./script.js";
import { type Row, Walk } from "./walk.js";

/** The lists that an attempt has gone through, by when that was and how the screen stood. */
const taken = new WeakMap<Attempt, Map<string, Row[]>>();

/** Every row of a list, for a loop's `body`. Nothing if the script has had to go back, and will come here again. */
export async function readWhole(
  attempt: Attempt,
  script: Script,
  body: Step[],
  { tree, list, kind }: { tree: Tree; list: ScreenElement; kind: "list" | "table" },
): Promise<Json | undefined> {
  const now = commitsSoFar(attempt);
  let rows = recalled(attempt, now, tree);
  if (!rows) {
    const walk = new Walk(attempt, tree, rowsLike(tree, list));
    const [first] = walk.rows;
    rows = await walk.all();
    const advice = "Start from a view that shows all of its rows.";
    const last = walk.rows.at(-1);
    if (last && !walk.hasPaged && pageControl(walk.tree, last.element, "next")) {
      throw new PreactError("condition_failed", `the list offers a next page that does not come. ${advice}`);
    }
    const inside = allSteps(body);
    if (walk.hasPaged && inside.some(({ type }) => type === "check") && !inside.some(({ commit }) => commit)) {
      throw new PreactError("condition_failed", `the list has several pages, and ticks may not outlast one. ${advice}`);
    }
    for (const when of [now, "loop"]) remember(attempt, when, tree, rows);
    const isBack = (): boolean => walk.rows[0]?.text === first?.text;
    if (!(await goBack(attempt, script, walk, tree, isBack))) return undefined;
  }
  return rows.flatMap(({ tree, element }): Json[] =>
    kind === "list"
      ? [textOf(tree, element)]
      : (rowsIn(tree, tree.closest(element, LISTS) ?? element, [element]) ?? []),
  );
}

/** Throws if the record is in its list twice. False if the step has not kept its place, and is to be checked again. */
export async function checkOnce(attempt: Attempt, script: Script, step: Step, aim: Aim): Promise<boolean> {
  const { run, values } = attempt;
  const target = targetOf(step) as Target;
  const tree = Tree.of(await run.surface.watched());
  const [element] = locate(tree, target, values);
  const row = element && namedRow(tree, element, target);
  if (!row) return false;
  const now = commitsSoFar(attempt);
  const known = recalled(attempt, now, tree) ?? (script.isInside("forEach") && recalled(attempt, "loop", tree));
  // It is in none of those rows if an earlier step has only now revealed it, as in the row's menu.
  if (known && countIn(known, target, values) <= 1) return true;

  const list = tree.closest(row, LISTS);
  const rowsOn = list && RECORDS.has(row.role) ? rowsLike(tree, list) : (each: Tree) => peersOf(each, target, values);
  const walk = new Walk(attempt, tree, rowsOn, aim.listGoesOn === "scrolls");
  const rows = await walk.all();
  if (countIn(rows, target, values) > 1) throw listedTwice();
  remember(attempt, now, tree, rows);
  return goBack(attempt, script, walk, tree, () => locate(walk.tree, target, values).length > 0);
}

/** Links that lead to one place are one record, wherever they show. */
function countIn(rows: Row[], target: Target, values: Values): number {
  const found = [...Map.groupBy(rows, ({ tree }) => tree)].flatMap(([tree, own]) => {
    const matches = locate(tree, target, values);
    return own.flatMap((row) => {
      const match = matches.find((each) => tree.lineage(each).includes(row.element));
      return match ? [(target.role === "link" && destinationOf(match)) || row] : [];
    });
  });
  return new Set(found).size;
}

/** Finds the rows of the same list on another screen, where a new page has given it another ref. */
function rowsLike(first: Tree, list: ScreenElement): (tree: Tree) => ScreenElement[] {
  const kin = (tree: Tree): ScreenElement[] =>
    tree.withRole(list.role).filter(({ attributes }) => attributes?.class === list.attributes?.class);
  const index = kin(first).indexOf(list);
  return (tree) => {
    const same = tree.get(list.ref);
    const found = same?.role === list.role ? same : kin(tree)[index];
    return found ? recordsIn(tree, found) : [];
  };
}

/** False if the way back is lost, or what was entered is. Then the script begins again from its last commit. */
async function goBack(
  attempt: Attempt,
  script: Script,
  walk: Walk,
  from: Tree,
  isBack: () => boolean,
): Promise<boolean> {
  while (!isBack() && ((await walk.move("up")) || (await walk.move("previous"))));
  if (!walk.hasPaged || (isBack() && entriesOn(from).isSubsetOf(entriesOn(walk.tree)))) return true;
  const reopen = reopenerFor(attempt, script);
  const lost = {
    intent: fill((script.step as Step).intent, attempt.values),
    trouble: "lost_place",
    seen: "paged away",
  } as const;
  if (!reopen || !attempt.recovery.mayTry(lost, "backtrack")) {
    throw tooLong("there is no way back from the list's last page");
  }
  await reopen();
  return false;
}

function entriesOn({ screen }: Tree): Set<string> {
  const entered = screen.elements.filter(({ role, value, checked }) => FIELDS.has(role) && (value || checked));
  return new Set(entered.map(({ name, value }) => `${name}=${value}`));
}

function commitsSoFar({ steps }: Attempt): string {
  return `${steps.filter(({ commit }) => commit).length}`;
}

function remember(attempt: Attempt, when: string, from: Tree, rows: Row[]): void {
  const lists = taken.get(attempt) ?? new Map<string, Row[]>();
  taken.set(attempt, lists);
  for (const tree of new Set([from, ...rows.map(({ tree }) => tree)])) lists.set(keyOf(when, tree), rows);
}

function recalled(attempt: Attempt, when: string, tree: Tree): Row[] | undefined {
  return taken.get(attempt)?.get(keyOf(when, tree));
}

/** What decides which rows a list has: the address, its columns, and the filters and tabs around it. */
function keyOf(when: string, tree: Tree): string {
  const { location, elements } = tree.screen;
  const deciding = elements.filter(
    (each) =>
      /^(heading|columnheader)$/.test(each.role) ||
      ((FIELDS.has(each.role) || each.selected) && !tree.closest(each, RECORDS)),
  );
  return JSON.stringify([when, location, deciding.map(({ name, value, checked }) => [name, value, checked])]);
}
