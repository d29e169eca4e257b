// Each parser gives back what was written for it, and answers anything else with a result or an error of ours.
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { datesIn, formatDate, formatTime, parseDate } from "../../src/core/dates.js";
import { PreactError } from "../../src/core/errors.js";
import { readBundle } from "../../src/core/recall/bundle.js";
import { applyRule } from "../../src/core/rules.js";
import { anyNumbers, fill, literal, matcher, parseTemplate, squash } from "../../src/core/template.js";
import { readRows } from "../../src/hosts/cli/batch/rows.js";
import { parseHierarchy } from "../../src/platforms/android/views.js";
import { readDesktop } from "../../src/platforms/osworld/tree.js";
import { guiOwl } from "../../src/providers/local/gui-owl.js";
import { uiTars } from "../../src/providers/local/ui-tars.js";
import { parseScreenText } from "../../src/vision/text/parse.js";
import { renderScreenText } from "../../src/vision/text/render.js";
import { shop, taught } from "../core/shop.js";
import { scratch } from "../hosts/desk.js";

const RUNS = { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const holds = (...parts) => {
  const check = parts.pop();
  const property = fc.asyncProperty(...parts, async (...inputs) => void (await check(...inputs)));
  return fc.assert(property, RUNS);
};
const stringOf = (...units) => fc.string({ unit: fc.constantFrom(...units) });
const text = stringOf(..."aZ19 ,;|\t\n{}#*.\\$&\"'<>=()é王😀\u2028\u0085");

/** The sample with a few stretches cut out, doubled or replaced. */
const damaged = (sample) =>
  fc
    .array(fc.tuple(fc.nat(sample.length), fc.nat(12), fc.option(text)), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (whole, [at, length, put]) =>
          whole.slice(0, at) + (put ?? whole.slice(at, at + length).repeat(2)) + whole.slice(at + length),
        sample,
      ),
    );

function readsOrRefuses(parse, input, code) {
  try {
    parse(input);
  } catch (error) {
    expect(PreactError.is(error, code), String(error)).toBe(true);
  }
}

describe("templates", () => {
  const markup = stringOf("{", "}", "{{", "{a}", "{a|lower}", "{@today|date:D}", "{*}", "{#}", "|", "a", " ", "1", "(");

  test("the parts of any template spell it again", async () => {
    await holds(markup, (template) => {
      const parts = parseTemplate(template);
      const spelled = parts.map((part) => ("text" in part ? literal(part.text) : `{${part.slot}}`)).join("");
      expect(parseTemplate(spelled)).toEqual(parts);
    });
  });

  test("a value is never read as markup", async () => {
    await holds(markup, (a) => expect(fill("<{a}>{b}", { a, b: "x" })).toBe(`<${a}>x`));
  });

  test("a text fits its own template with any numbers, however it is spaced", async () => {
    await holds(text, (shown) => expect(matcher(anyNumbers(literal(shown)), {})(shown)).toBe(true));
  });

  test("wildcards match what a plain search finds", async () => {
    const PLAIN = { "{*}": ".*", "{#}": String.raw`\d+(?:[.,:/-]\d+)*` };
    const parts = fc.array(fc.constantFrom("{*}", "{#}", "a", "b", "1", "-"), { maxLength: 7 });
    await holds(parts, stringOf(..."ab1-"), (pieces, shown) => {
      const plain = new RegExp(`^${pieces.map((piece) => PLAIN[piece] ?? piece).join("")}$`);
      expect(matcher(pieces.join(""), {})(shown)).toBe(plain.test(squash(shown)));
    });
  });

  test("many wildcards do not hang", async () => {
    expect(matcher(`${"{*}/".repeat(40)}end`, {})("a/".repeat(200))).toBe(false);
  });
});

describe("dates, times and amounts", () => {
  const today = new Temporal.PlainDate(2030, 1, 31);
  const day = fc.integer({ min: -40_000, max: 40_000 }).map((days) => today.add({ days }));
  const format = fc.constantFrom("YYYY-MM-DD", "D MMMM YYYY", "MMM D, YYYY", "DD MMM YYYY");

  test("a day is found and read in each spelling that has one meaning, and in no other", async () => {
    await holds(day, format, (date, letters) => {
      const [found] = datesIn(`due ${formatDate(date, letters)}.`, "absolute");
      expect(String(parseDate(found, today))).toBe(String(date));
      expect(parseDate(formatDate(date, "DD/MM/YYYY"), today)).toBeUndefined();
    });
  });

  test("a day that does not exist is not moved to one that does", async () => {
    const two = fc.nat(35).map((number) => String(number).padStart(2, "0"));
    await holds(two, two, (month, date) => {
      const written = `2030-${month}-${date}`;
      expect([written, "undefined"]).toContain(String(parseDate(written, today)));
    });
  });

  test("a time survives both clocks", async () => {
    await holds(fc.nat(23), fc.nat(59), (hour, minute) => {
      const time = new Temporal.PlainTime(hour, minute).toString().slice(0, 5);
      expect(formatTime(formatTime(time, "h:mm A"), "HH:mm")).toBe(time);
    });
  });

  test("an amount keeps its value, or is refused", async () => {
    await holds(stringOf(..."0125.,-$ "), (given) => {
      const written = applyRule("number:1234.00", given, today);
      if (written !== undefined) expect(Number(written)).toBe(Number(given.replace(/[,$ ]/g, "")));
    });
  });
});

test("damaged screen text is read, or refused with its line", async () => {
  const items = ["Save", "a\nb", ""].map((text, index) => ({ id: index + 1, x: -5, y: 20 * index, text }));
  const size = { width: 80, height: 60 };
  const sample = renderScreenText([
    { ms: 0, size, items },
    { ms: 9, size, items: items.slice(1), activity: [{ ms: 5, ids: [2, 3] }] },
  ]);
  await holds(damaged(sample), (input) => readsOrRefuses(parseScreenText, input, "bad_screen_text"));
});

describe.each([
  {
    name: "UI-TARS",
    grammar: uiTars,
    typing: (typed) => `Action: type(content='${typed.replace(/[\\']/g, "\\$&").replaceAll("\n", "\\n")}')`,
    clicking: (numbers) => `Thought: go\nAction: click(point='<point>${numbers.join(" ")}</point>')`,
    counts: [2, 4],
  },
  {
    name: "GUI-Owl",
    grammar: guiOwl,
    typing: (typed) => owlCall({ action: "type", text: typed }),
    clicking: (coordinate) => owlCall({ action: "left_click", coordinate }),
    counts: [2],
  },
])("the grammar of $name", ({ grammar, typing, clicking, counts }) => {
  const parse = (said) => grammar.parse({ text: said, toolCalls: [] });

  test("types exactly the text", async () => {
    await holds(text, (typed) => expect(parse(typing(`${typed}.`))).toEqual([{ type: "type", text: `${typed}.` }]));
  });

  test("makes up no point from too few or too many numbers", async () => {
    await holds(fc.array(fc.nat(999), { maxLength: 5 }), (numbers) => {
      expect(parse(clicking(numbers))[0].type).toBe(counts.includes(numbers.length) ? "click" : "malformed");
    });
  });

  test("answers a damaged reply with some gesture, and never with a finish", async () => {
    await holds(damaged(clicking([10, 20])), (said) => {
      expect(["click", "malformed", "function"]).toContain(parse(said)[0].type);
    });
  });
});

function owlCall(args) {
  return `Action: go\n<tool_call>\n${JSON.stringify({ name: "computer_use", arguments: args })}\n</tool_call>`;
}

describe("accessibility trees", () => {
  const escaped = (raw) => raw.replace(/[&<>"\n\t]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const dump = (shown) =>
    `<hierarchy rotation="0"><node package="a" bounds="[0,0][9,9]"><node text="${escaped(shown)}"/></node></hierarchy>`;
  const desktop = (shown) =>
    `<desktop-frame xmlns:st="https://accessibility.ubuntu.example.org/ns/state"><application name="a">
    <frame st:showing="true" st:active="true"><push-button st:showing="true" name="x${escaped(shown)}x"/></frame>
    </application></desktop-frame>`;

  test("Android's gives each text as it is", async () => {
    await holds(text, (shown) => expect(parseHierarchy(`noise${dump(shown)}done`).root.children[0].text).toBe(shown));
  });

  test("OSWorld's gives each name", async () => {
    await holds(text, (shown) => {
      expect(squash(readDesktop(desktop(shown)).front.window.children[0].name)).toBe(squash(`x${shown}x`));
    });
  });

  test("one that is cut short is never taken for a smaller screen", async () => {
    await holds(fc.nat(dump("a").length - 1), (at) => expect(parseHierarchy(dump("a").slice(0, at))).toBeUndefined());
    await holds(fc.nat(desktop("a").length - 2), (at) => {
      expect(() => readDesktop(desktop("a").slice(0, at))).toThrow(PreactError);
    });
  });

  test("a damaged one is read or refused", async () => {
    await holds(damaged(dump("a")), (xml) => expect(() => parseHierarchy(xml)).not.toThrow());
    await holds(damaged(desktop("a")), (xml) => readsOrRefuses(readDesktop, xml, "guest_failed"));
  });
});

describe("a file of rows", () => {
  const cell = stringOf(..."aZ09 ,;|\t\n\"'é王").map((middle) => `x${middle}x`);
  const sheet = fc.record({
    titles: fc.array(fc.constantFrom(["Report, March; all"], ["name"], [""], ["City", "2030"]), { maxLength: 3 }),
    columns: fc.shuffledSubarray(["Name", "CITY", "Note"], { minLength: 3 }),
    rows: fc.array(fc.record({ Name: cell, CITY: cell, Note: cell }), { minLength: 1, maxLength: 3 }),
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    record_delimiter: fc.constantFrom("\n", "\r\n"),
    quoted: fc.boolean(),
  });
  const written = ({ titles, columns, rows, ...style }, ...below) =>
    stringify([...titles, columns, ...rows.map((row) => columns.map((column) => row[column])), ...below], {
      ...style,
      quoted_match: /\n/,
    });
  const holdsOfFiles = (check) => {
    const file = scratch();
    const read = async (content, names) => (await readRows(file("rows.csv", content), names)).rows;
    return fc.assert(
      fc.asyncProperty(sheet, (each) => check(each, read)),
      { ...RUNS, numRuns: RUNS.numRuns / 2 },
    );
  };

  test("gives its values under any titles, delimiter and order of columns", () =>
    holdsOfFiles(async (each, read) => {
      const rows = await read(written(each), ["name", "city"]);
      expect(rows.map(({ values }) => values)).toEqual(each.rows.map((row) => ({ name: row.Name, city: row.CITY })));
    }));

  test("gives its values for one column", () =>
    holdsOfFiles(async (each, read) => {
      const rows = await read(written({ ...each, titles: each.titles.filter(([title]) => title !== "name") }), [
        "name",
      ]);
      expect(rows.map(({ values }) => values.name)).toEqual(each.rows.map((row) => row.Name));
    }));

  test("does not take a note below the table for a record", () =>
    holdsOfFiles(async (each, read) => {
      const content = written({ ...each, titles: [] }, ["", "", ""], ["Exported by Ann", "", ""]);
      await expect(read(content, [each.columns[0]])).rejects.toThrow("a note below the table");
    }));
});

test("a damaged skill is imported as a skill that runs, or refused", async () => {
  const { agent } = await taught();
  const sample = (await agent.skills.export()).replace(/-[0-9a-f]{6}"/, '"').replace(/"ms":\d+/, '"ms":1');
  const file = damaged(sample);
  await holds(file, (input) => readsOrRefuses(readBundle, input));
  const inStrings = fc.tuple(fc.nat(), text).map(([nth, put]) => {
    const strings = [...sample.matchAll(/(?<=:")[^"\\]*(?=")/g)];
    const { index, 0: old } = strings[nth % strings.length];
    return sample.slice(0, index) + JSON.stringify(put).slice(1, -1) + sample.slice(index + old.length);
  });
  const runs = fc.asyncProperty(inStrings, async (input) => {
    const s = shop({ timeouts: { verifyMs: 0, commitMs: 0 } });
    const refusal = await s.agent.skills.import(input, { trust: true }).catch((error) => error);
    if (refusal instanceof Error) return refusal.code === "skill_unreadable";
    const { status, error } = await s.add("Bob", {}, s.agentWith());
    expect(error?.code, error?.message).not.toBe("internal");
    return status !== "succeeded" || s.count("Bob") === 1;
  });
  await fc.assert(runs, { ...RUNS, numRuns: RUNS.numRuns / 4 });
});
