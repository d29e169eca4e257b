import * as z from "zod";
import { essence } from "../../../core/template.js";
import { columnOf, Fault, type Row, type Sheet } from "./sheet.js";

const jsonRow = z.record(z.string(), z.unknown());
const jsonValue = z.union([z.string(), z.boolean().transform(String), z.array(z.string())]).nullish();

export function fromJsonLines(text: string, names: string[]): Sheet {
  const unused = new Set<string>();
  const rows = text.split(/\r\n?|\n/).flatMap((source, index): Row[] => {
    if (source.trim() === "") return [];
    const line = index + 1;
    const object = objectIn(source, line);
    const keys = Object.keys(object);
    const values = names.map((name) => {
      const key = keys[columnOf(name, { line, cells: keys })];
      const { data, error } = jsonValue.safeParse(key === undefined ? undefined : object[key]);
      if (error) throw new Fault(`On line ${line}, ${name} is not text, a number, a boolean or a list of them.`);
      return [name, data ?? ""];
    });
    for (const key of keys) if (names.every((name) => essence(name) !== essence(key))) unused.add(key);
    return [{ line, values: Object.fromEntries(values) }];
  });
  return { rows, unused: [...unused], delimiter: "," };
}

function objectIn(source: string, line: number): Record<string, unknown> {
  // A number is kept as it is spelled: 1.50 keeps its zero, and a long id its last digits.
  const asSpelled = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === "number" ? context?.source : value;
  try {
    return jsonRow.parse(JSON.parse(source, asSpelled));
  } catch {
    throw new Fault(`Line ${line} is not a JSON object. Write one whole object on each line.`);
  }
}
