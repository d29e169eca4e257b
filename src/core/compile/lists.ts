// The lists that a doer may have gone through: the host's, and those that the run read.
import { z } from "zod";
import type { Values } from "../params.js";
import type { Step } from "../skill.js";
import { literal } from "../template.js";
import { withoutBlanks } from "./blanks.js";
import type { Move } from "./moves.js";
import { uniqueName } from "./parameters.js";
import { Wording } from "./wording.js";

export interface List {
  loop: Pick<Extract<Step, { type: "forEach" }>, "list" | "columns" | "where">;
  /** What the slots stand for in each round. */
  items: Values[];
}

const EVERY = /\b(?:each|every|all)(?: (?:of|the|my|our))* (\p{L}+)/iu;
/** "Every invoice over 500" is not every invoice, though today's may all be. */
const LIMIT =
  /\d|\b(over|under|above|below|than|before|after|since|between|except|unless|if|not|no|without|only|or)\b/i;

const cell = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const listSchema = z.union([z.array(cell), z.array(z.record(z.string(), cell))]);

export function listsOf(given: Record<string, string[]>, moves: Move[], wording: Wording): List[] {
  const { fixedText, asksForJudgement } = wording;
  const kind = EVERY.exec(fixedText)?.[1] ?? "";
  const takesAll = kind !== "" && !LIMIT.test(fixedText) && !asksForJudgement;
  const read = moves.flatMap(({ action, output, before }): List[] => {
    const rows = takesAll && "as" in action && action.as && rowsIn(output);
    if (!rows) return [];
    const list = listOf(action.as as string, rows, wording);
    // In "every urgent ticket", something on the page or in the rows must account for "urgent".
    const titles = ["heading", "columnheader"].flatMap((role) => before.withRole(role)).map(({ name }) => name);
    const known = ["row item record entry", ...titles, ...Object.values(list.loop.where ?? {})].join(" ");
    return new Wording(literal(known), {}, []).mentions(kind) ? [list] : [];
  });
  return [...Object.entries(given).map(([name, items]) => listOf(name, items, wording)), ...read];
}

function rowsIn(output: string | undefined): (string | Values)[] | undefined {
  try {
    return listSchema.safeParse(JSON.parse(output ?? "")).data;
  } catch {
    return undefined;
  }
}

/** Of a table, the rows meant are those that hold what the goal names, as in "every overdue invoice". */
function listOf(list: string, all: (string | Values)[], wording: Wording): List {
  const rows = all.filter((row) => typeof row !== "string");
  if (rows.length === 0) return { loop: { list }, items: all.map((item) => ({ [list]: String(item) })) };

  const columns: Values = {};
  const where: Values = {};
  let meant = rows;
  for (const column of Object.keys(rows[0] ?? {})) {
    const isNamed = (text: string): boolean => wording.mentions(text) || Object.values(wording.values).includes(text);
    const named = rows.map((row) => row[column] ?? "").find(isNamed);
    if (named === undefined) {
      // What every row shares, such as a button's label, is not the row's own.
      if (rows.every((row) => row[column] === rows[0]?.[column])) continue;
      columns[uniqueName(column, [list, ...Object.keys({ ...wording.values, ...columns })])] = column;
    } else {
      where[column] = wording.mentions(named) ? literal(named) : wording.typed(named);
      meant = meant.filter((row) => row[column] === named);
    }
  }
  return {
    loop: withoutBlanks({ list, columns, where: Object.keys(where).length > 0 ? where : undefined }),
    items: meant.map((row) =>
      Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, row[column] ?? ""])),
    ),
  };
}
