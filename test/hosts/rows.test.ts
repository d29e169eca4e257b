import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { writeResults } from "../../src/hosts/cli/batch/results.js";
import { readRows } from "../../src/hosts/cli/batch/rows.js";
import { inert, table } from "../../src/hosts/cli/terminal.js";
import { scratch } from "./desk.js";

const read = async (content, { name = "rows.csv", names = ["full_name", "zip"], ...options } = {}) =>
  (await readRows(scratch()(name, content), names, options)).rows.map(({ values }) => values);

const CLEAN = 'full_name,zip\nZoë Müller,01067\n"Smith, J; Jr",007\n';
const ROWS = [
  { full_name: "Zoë Müller", zip: "01067" },
  { full_name: "Smith, J; Jr", zip: "007" },
];

it.each([
  ["a clean file", CLEAN],
  ["semicolons", 'full_name;zip\r\nZoë Müller;01067\r\n"Smith, J; Jr";007\r\n'],
  ["a byte-order mark", `\ufeff${CLEAN}`],
  [
    "Excel's Unicode text",
    Buffer.from("\ufefffull_name\tx\tzip\r\nZoë Müller\t\t01067\r\nSmith, J; Jr\t\t007", "utf16le"),
  ],
  ["a title", `"New" customers; by zip, 2030\nzip\n,\n${CLEAN}`],
  ["Excel's sep line", `sep=,\r\n${CLEAN}`],
  ["empty rows", `\n${CLEAN.replaceAll("\n", "\n,\n \n")}`],
  ["other spellings of the headers", CLEAN.replace("full_name,zip", " Full Name , ZIP ")],
  ["other columns", ',Zip,Note,FULL-NAME,\n,01067,"a\nb",Zoë Müller,\n,007,5" disk, "Smith, J; Jr",'],
  ["zeros that are guarded by a formula", CLEAN.replace("01067", '="01067"').replace("007", '"=""007"""')],
  ["a Mac's old line ends", CLEAN.replaceAll("\n", "\r")],
])("%s is read like a clean CSV", async (_, content) => {
  expect(await read(content)).toEqual(ROWS);
});

it("reads another encoding, and empty cells, only when told to", async () => {
  expect(await read(Buffer.from(CLEAN, "latin1"), { encoding: "windows-1252" })).toEqual(ROWS);
  expect(await read("full_name,zip\nAnn,", { allowEmpty: true })).toEqual([{ full_name: "Ann", zip: "" }]);
});

it.each([
  [Buffer.from(CLEAN, "latin1"), /--encoding windows-1252/],
  ["", /is empty/],
  ["full_name,zip\n", /no rows/],
  ["Customers\nfull_name;code\nAnn;1", /no column zip. Line 2 has: full_name, code/],
  ["full_name,zip,ZIP\nAnn,1,2", /zip twice/],
  [`${CLEAN}Smith, J,1`, /Line 4 has more cells/],
  [`${CLEAN}Ann,`, /Line 4 has no zip/],
  [`${CLEAN}"Ann,1\nBob,2`, /after line 3/],
  [`${CLEAN}Ann,1.23457E+11`, /line 4, zip is 1.23457E\+11/],
  [`${CLEAN}#REF!,1`, /line 4, full_name is #REF!/],
  [`${CLEAN}Ann\0,1`, /line 4, full_name has a control character/],
  [`${CLEAN}Total,2`, /Line 4 looks like a row of totals/],
  [CLEAN + CLEAN, /Line 4 repeats the header/],
])("%j is refused with its cause", async (content, cause) => {
  await expect(read(content)).rejects.toMatchObject({ code: "invalid_option", message: expect.stringMatching(cause) });
});

it("does not cut a lone column's value at a comma", async () => {
  await expect(read("name\nSmith, J", { names: ["name"] })).rejects.toThrow(/more cells/);
  expect(await read("name\na;b", { names: ["name"] })).toEqual([{ name: "a;b" }]);
});

it("reads JSON Lines, with numbers as they are spelled", async () => {
  const name = "rows.jsonl";
  const text = '\ufeff{"Full Name":"Ann","zip":12345678901234567890}\r\n\r\n{"full_name":["a","b"],"zip":1.50,"x":{}}';
  expect(await read(text, { name })).toEqual([
    { full_name: "Ann", zip: "12345678901234567890" },
    { full_name: ["a", "b"], zip: "1.50" },
  ]);
  await expect(read(`${text}\n[1]`, { name })).rejects.toThrow(/Line 4 is not a JSON object/);
  await expect(read(`${text}\n{"zip":1}`, { name })).rejects.toThrow(/Line 4 has no full_name/);
});

it("writes no cell that a spreadsheet would take for a formula", () => {
  const path = scratch()("results.csv");
  const rows = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1"].map((name, line) => ({ line, values: { name } }));
  const result = {
    status: "failed",
    outputs: { "=x": "=HYPERLINK(1)" },
    key: "=k",
    error: { code: "refused", message: "=m" },
  };
  writeResults(path, { rows, delimiter: ";" }, new Map([[0, result]]));
  const cells = parse(readFileSync(path), { bom: true, delimiter: ";" });
  expect(cells[1]).toEqual(["0", "'=1+1", "failed", "false", "false", "'=HYPERLINK(1)", "refused", "'=m", "'=k"]);
  expect(cells.flat().filter((cell) => /^[=+@\t-]/.test(cell))).toEqual([]);
});

it("a page's text stays text in a terminal, and JSON stays JSON", () => {
  const text = "a\u001b]0;title\u0007\u009b2J\r\u202eb";
  expect(inert(text)).toBe(String.raw`a\u001b]0;title\u0007\u009b2J\u000d\u202eb`);
  expect(JSON.parse(inert(JSON.stringify(text)))).toBe(text);
  expect(table([["a\nb", "c"]])).toBe("a b  c");
});
