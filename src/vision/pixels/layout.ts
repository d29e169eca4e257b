// From where things stand to how they belong together: lines, labelled fields, tables and their rows.
import { FIELDS } from "../../core/locate/roles.js";
import type { Box } from "../../core/screen.js";
import { around, bottom, gapAcross, gapDown, median, right, runsOf } from "../../pictures/boxes.js";
import type { Thing } from "./thing.js";

/** A heading's letters are this much higher than most. */
const HEADING = 1.35;
/** The most that lines of prose are apart, in the height of their letters. */
const LEADING = 1.7;
const MAX_LINE = 120;
/** The farthest that a label stands from its field, or a row from the next, in its own heights. */
const REACH = { beside: 20, above: 2, row: 5 };

/** `frame` is what can be seen of the things. A table that reaches its edge may go on beyond it. */
export function arrange(things: Thing[], frame: Box): Thing[] {
  const usual = median(things.flatMap(({ letters }) => letters ?? []));
  const lines = linesOf(things);
  const crowded = lines.findIndex((line) => line.length > 1 && line.some(isBlock));
  if (crowded >= 0) {
    // A card or sidebar is level with many lines, and joins none of them.
    const parts = runsOf(lines[crowded] as Thing[], (run, next) => !isBlock(next) && !isBlock(run[0] as Thing));
    return [lines.slice(0, crowded).flat(), ...parts, lines.slice(crowded + 1).flat()].flatMap((part) =>
      arrange(part, frame),
    );
  }
  const blocks = runsOf(lines, (rows, line) => continuesTable(rows, line));
  const plain = new Set(blocks.filter((block) => !isTable(block)).flat());
  nameFields([...plain]);
  return blocks.flatMap((block) => {
    if (!plain.has(block[0] as Thing[])) return [tableOf(block, frame)];
    return block.map((line) => {
      const [only, ...others] = line as [Thing];
      const isHeading = others.length === 0 && only.role === "text" && (only.letters ?? 0) >= HEADING * usual;
      if (others.length > 0 && line.every(({ role }) => role === "link")) return group("navigation", line);
      // Each line is a container, so that nothing is labelled by the end of the line above.
      return group("generic", isHeading ? [{ ...only, role: "heading" }] : line);
    });
  });
}

export function linesOf(things: Thing[]): Thing[][] {
  const downward = things.toSorted((a, b) => a.box.y - b.box.y);
  const lines = runsOf(downward, (line, next) => gapDown(around(line), next.box) < 0);
  return runsOf(lines, (above, line) => wraps(above.flat(), line)).map((parts) => {
    const across = parts.flat().sort((a, b) => a.box.x - b.box.x);
    const stacks = runsOf(
      across,
      (stack, next) => [...stack, next].every(isText) && gapAcross(around(stack), next.box) < 0,
    );
    return stacks.map((stack) => joined(stack.sort((a, b) => a.box.y - b.box.y)));
  });
}

function joined(texts: Thing[]): Thing {
  return { ...(texts[0] as Thing), name: texts.map(({ name }) => name).join(" "), box: around(texts) };
}

export function group(role: string, children: Thing[], box: Box = around(children)): Thing {
  return { role, name: "", box, children };
}

function isBlock({ children, box }: Thing): boolean {
  return children !== undefined || box.height > MAX_LINE;
}

function isText({ role }: Thing): boolean {
  return role === "text" || role === "link" || role === "alert";
}

/** Whether the line is the rest of some cells of the row above. Taken apart, "Acme Labs / Europe" would be Acme Labs. */
function wraps(row: Thing[], line: Thing[]): boolean {
  const goesOn = ({ box }: Thing): boolean =>
    row.some((above) => isText(above) && gapAcross(above.box, box) < 0 && gapDown(above.box, box) < box.height);
  const isAllText = line.every((each) => isText(each) && goesOn(each));
  return isAllText && (columnsOf(row).length > 1 ? line.length <= Math.max(1, row.length - 2) : isProse(row, line));
}

/** Lone texts are one only if they are set as tightly as prose, and in one size. */
function isProse(row: Thing[], [next, ...others]: Thing[]): boolean {
  const { letters = 0, box } = row.at(-1) as Thing;
  const isSameSize = Math.abs((next?.letters ?? 0) - letters) <= 0.3 * letters;
  return others.length === 0 && isSameSize && (next as Thing).box.y - box.y <= LEADING * letters;
}

function mayBeRow(line: Thing[]): boolean {
  const isLabelledField = line.length === 2 && line.some(({ role }) => FIELDS.has(role));
  return line.length > 1 && line.some(isText) && !isLabelledField && !line.some(({ children }) => children);
}

function continuesTable(rows: Thing[][], line: Thing[]): boolean {
  const last = rows.at(-1) as Thing[];
  if (!mayBeRow(last) || !mayBeRow(line)) return false;
  if (gapDown(around(last), around(line)) > REACH.row * around(line).height) return false;
  const above = rows.flat();
  const aligned = line.filter(({ box }) => above.some((other) => isAligned(other.box, box)));
  const columns = columnsOf([...above, ...line]);
  const keepsColumns = columns.length >= Math.max(columnsOf(above).length, columnsOf(line).length);
  return keepsColumns && aligned.length >= Math.max(2, line.length / 2);
}

function isAligned(a: Box, b: Box): boolean {
  const offsets = [a.x - b.x, right(a) - right(b), (a.x + right(a) - b.x - right(b)) / 2];
  return offsets.some((offset) => Math.abs(offset) <= 4);
}

function columnsOf(things: Thing[]): Box[] {
  const across = things.toSorted((a, b) => a.box.x - b.box.x);
  return runsOf(across, (column, next) => gapAcross(around(column), next.box) < 0).map(around);
}

function isTable(rows: Thing[][]): boolean {
  return rows.length > 1;
}

function tableOf(lines: Thing[][], frame: Box): Thing {
  const box = around(lines.flat());
  const columns = columnsOf(lines.flat());
  const cells = lines.map((line) => columns.map((column) => line.filter((each) => gapAcross(column, each.box) < 0)));
  const hasHeader = isHeader(cells);
  const rows = cells.map((row, index) => {
    const { y, height } = around(row.flat());
    const children = row.map((parts, at): Thing => {
      const place = { ...(columns[at] as Box), y, height };
      const words = parts.filter(isText);
      const name = words.map((each) => each.name).join(" ");
      const role = index === 0 && hasHeader ? "columnheader" : "cell";
      if (words.length === parts.length && words[0]?.role !== "link")
        return { role, name, box: name ? around(words) : place };
      const text = name ? [{ role: words[0]?.role === "link" ? "link" : "text", name, box: around(words) }] : [];
      return group(role, [...text, ...parts.filter((each) => !isText(each))], place);
    });
    return group("row", children, { ...box, y, height });
  });
  const pitch = box.height / rows.length;
  const goesOn = bottom(frame) - bottom(box) < 1.5 * pitch || (!hasHeader && box.y - frame.y < 1.5 * pitch);
  return { ...group("table", rows, box), ...(goesOn && { attributes: { scrollable: "true" } }) };
}

/** The first row is plain words where every other has a control or a number. */
function isHeader([first = [], ...rest]: Thing[][][]): boolean {
  const isData = (cell: Thing[] = []): boolean => cell.some(({ role, name }) => role !== "text" || /\d/.test(name));
  return !first.some(isData) && first.some((_, at) => rest.every((row) => isData(row[at])));
}

/** A field takes the words before or above it as its name, and a tick box those after it. */
function nameFields(lines: Thing[][]): void {
  lines.forEach((line, down) => {
    line.forEach((field, across) => {
      if (!FIELDS.has(field.role)) return;
      const sides = field.role === "checkbox" ? [line[across + 1], line[across - 1]] : [line[across - 1]];
      const label =
        sides.find(
          (each) => each?.role === "text" && gapAcross(each.box, field.box) < REACH.beside * each.box.height,
        ) ??
        lines[down - 1]?.find(
          ({ role, box }) =>
            role === "text" && gapAcross(box, field.box) < 0 && gapDown(box, field.box) < REACH.above * box.height,
        );
      field.name = label?.name.replace(/\s*[:*]+$/, "") ?? "";
      if (field.role === "textbox" && /\b(pass(word|code|phrase)|pin)\b/i.test(field.name))
        field.attributes = { type: "password" };
    });
  });
}
