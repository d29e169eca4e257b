// The lists that a doer may have gone through: the host's, and those that the run read.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Recording } from "../compiler.js";
import { nameOf } from "../locate/labels.js";
import { LISTS, RECORDS } from "../locate/roles.js";
import { wordsOf } from "../locate/similarity.js";
import { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import { rowsIn } from "../readings.js";
import type { Step } from "../skill.js";
import { outputOf } from "../step.js";
import { literal, slotsOf } from "../template.js";
import { withoutBlanks } from "./blanks.js";
import type { Move } from "./moves.js";
import { uniqueName } from "./parameters.js";
import { enteredIn } from "./spellings.js";
import { Wording } from "./wording.js";

export interface List {
  loop: Pick<Extract<Step, { type: "forEach" }>, "list" | "columns" | "where" | "others">;
  /** What the slots stand for in each round. */
  items: Values[];
}

/** "Every invoice over 500" is not every invoice, though today's may all be. */
const LIMIT =
  /\d|\b(over|under|above|below|than|before|after|since|between|except|unless|if|not|no|without|only|or)\b/i;
/** Words that leave no row out. */
const NEUTRAL = `each every all the a an my our of to as for in on and then that which who whose with is are it them their
  please row item record entry list table`;

const MAX_OTHERS = 20;

const cell = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const listSchema = z.union([z.array(z.record(z.string(), cell)), z.array(cell)]);

export function listsOf(given: Record<string, string[]>, moves: Move[], wording: Wording): List[] {
  const { fixedText, asksForAll, asksForJudgement } = wording;
  const takesAll = asksForAll && !LIMIT.test(fixedText) && !asksForJudgement;
  const read = moves.flatMap(({ action, output, before }): List[] => {
    const name = takesAll && outputOf(action);
    if (!name) return [];
    const all = parseList(output);
    const rows = all.filter((row) => typeof row !== "string");
    const lists = rows.length > 0 ? selectionsOf(name, rows, before, wording) : [plainList(name, all.map(String))];
    return lists
      .filter((list) => isWhatGoalMeans(list, before, moves, wording))
      .map((list) => ({ ...list, loop: withOthers(list.loop, moves, wording) }));
  });
  return [...Object.entries(given).map(([name, items]) => plainList(name, items)), ...read];
}

/** A doer that sees a table need not read it. This is the recording as if it had, before it touched the first row. */
export function withTableRead(recording: Recording): Recording {
  const { goal, moments, values, fromStart } = recording;
  const { asksForAll } = new Wording(goal, values, []);
  if (!fromStart || !asksForAll || moments.some(({ action }) => action.type === "read")) return recording;
  for (const [index, { before, ref }] of moments.entries()) {
    const tree = Tree.of(before);
    const element = tree.get(ref);
    const table = element && tree.closest(element, RECORDS) && tree.closest(element, LISTS);
    const first = table && rowsIn(tree, table);
    if (!first || element.role === "columnheader") continue;
    const rows = withLaterRows(first, moments.slice(index + 1));
    const as = uniqueName("rows", Object.keys(values));
    const action = { type: "read", at: { ref: table.ref }, as, kind: "table" } as const;
    const read = { action, ref: table.ref, before, after: before, output: JSON.stringify(rows) };
    return { ...recording, moments: moments.toSpliced(index, 0, read) };
  }
  return recording;
}

/** Adds the rows that came into view as the doer paged or scrolled. One that it has changed keeps its first cell. */
function withLaterRows(first: Values[], moments: Recording["moments"]): Values[] {
  const columns = Object.keys(first[0] ?? {});
  const keyOf = (row: Values): string | undefined => Object.values(row).find(Boolean);
  const rows = [...first];
  for (const { before } of moments) {
    const known = new Set(rows.map(keyOf));
    const shown = allRowsOn(Tree.of(before)).filter((row) => isDeepStrictEqual(Object.keys(row), columns));
    rows.push(...shown.filter((row) => !known.has(keyOf(row))));
  }
  return rows;
}

function allRowsOn(tree: Tree): Values[] {
  return [...LISTS].flatMap((role) => tree.withRole(role)).flatMap((table) => rowsIn(tree, table) ?? []);
}

function parseList(output = ""): (string | Values)[] {
  try {
    return listSchema.safeParse(JSON.parse(output)).data ?? [];
  } catch {
    return [];
  }
}

function plainList(list: string, items: string[]): List {
  return { loop: { list }, items: items.map((item) => ({ [list]: item })) };
}

/** The rows that hold what the goal names. "Mark every overdue invoice paid" may mean the overdue ones, or the paid. */
function selectionsOf(list: string, rows: Values[], screen: Tree, wording: Wording): List[] {
  const object = new Wording(literal(objectOf(wording).join(" ")), {}, []);
  const isNamed = (text: string): boolean => object.mentions(text) || Object.values(wording.values).includes(text);
  const buttons = screen.withRole("button").map(({ name }) => name);
  const columns: Values = {};
  let filters: Values[] = [{}];
  for (const column of Object.keys(rows[0] ?? {})) {
    const texts = [...new Set(rows.map((row) => row[column] ?? ""))];
    const named = texts.filter(isNamed);
    // What every row shares, such as a button's label, is not the row's own.
    if (texts.length === 1 && (buttons.includes(texts[0] ?? "") || (rows.length > 1 && named.length === 0))) continue;
    if (named.length > 0) filters = filters.flatMap((filter) => named.map((text) => ({ ...filter, [column]: text })));
    else columns[uniqueName(column, [list, ...Object.keys({ ...wording.values, ...columns })])] = column;
  }
  return filters.map(Object.entries<string>).map((filter) => {
    const where = filter.map(([column, text]) => [column, object.mentions(text) ? literal(text) : wording.typed(text)]);
    return {
      loop: withoutBlanks({ list, columns, where: where.length > 0 ? Object.fromEntries(where) : undefined }),
      items: rows
        .filter((row) => filter.every(([column, text]) => row[column] === text))
        .map((row) => Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, row[column] ?? ""]))),
    };
  });
}

/** With the other words that its columns showed, by which replay tells "none today" from a word that was renamed. */
function withOthers(loop: List["loop"], moves: Move[], wording: Wording): List["loop"] {
  const rows = [...new Set(moves.flatMap(({ before, after }) => [before, after]))].flatMap(allRowsOn);
  const others = Object.entries(loop.where ?? {}).flatMap(([column, text]) => {
    const words = new Set(rows.flatMap((row) => row[column] ?? []).map((word) => wording.typed(word)));
    words.delete(text);
    return slotsOf(text).length === 0 && words.size > 0 ? [[column, [...words].slice(0, MAX_OTHERS)]] : [];
  });
  return others.length > 0 ? { ...loop, others: Object.fromEntries(others) } : loop;
}

/** In "every urgent ticket from Berlin", the page, the filter or the steps must account for each word. */
function isWhatGoalMeans({ loop }: List, screen: Tree, moves: Move[], wording: Wording): boolean {
  const known = [
    NEUTRAL,
    ...["heading", ...LISTS].flatMap((role) => screen.withRole(role)).map(({ name }) => name),
    Object.values(loop.columns ?? {})[0],
    ...Object.entries(loop.where ?? {}).flat(),
    ...moves.flatMap(({ action, element, before }) =>
      element && action.type !== "read" ? nameOf(before, element) : [],
    ),
    ...moves.flatMap(enteredIn),
  ];
  const page = new Wording(literal(known.join(" ")), {}, []);
  return objectOf(wording).every((word) => page.mentions(word));
}

/** The goal's words after its verb. */
function objectOf({ fixedText }: Wording): string[] {
  return wordsOf(fixedText).slice(1);
}
