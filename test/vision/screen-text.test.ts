import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createAgent, memoryStore, secret } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { parseScreenText, recordFrames, renderScreenText } from "../../src/vision/index.js";
import { Tracker } from "../../src/vision/text/tracker.js";

const SEEDED = { seed: 7, numRuns: 300 };
const START = "screenevents-state\n@0\nS800,600\n";

const place = fc.oneof(fc.constantFrom(0, 5, -5), fc.integer({ min: -2000, max: 2000 }));
const words = fc.oneof(
  fc.constantFrom(
    "",
    " ",
    "\\e",
    "1,2 a",
    ":",
    "@5",
    "-1",
    '"',
    "\n",
    "\u2028",
    "\ud800",
    "a long text that stays as it is",
  ),
  fc.string({ unit: "binary" }),
);
const id = fc.integer({ min: 1, max: 8 });
const item = fc.record({ id, x: place, y: place, text: words });
const change = fc.record(
  {
    wait: fc.nat(3),
    width: fc.constantFrom(800, 800, 640),
    put: fc.array(fc.record({ id, x: place, y: place, text: words }, { requiredKeys: ["id"] }), { maxLength: 4 }),
    drop: fc.array(id, { maxLength: 3 }),
    activity: fc.array(fc.record({ ms: fc.constantFrom(200, 50), ids: fc.array(id, { minLength: 1 }) }), {
      minLength: 1,
    }),
    slide: fc.constant({ ms: 200, box: { x: 0, y: 60, width: 800, height: 540 }, dx: 0, dy: -40 }),
  },
  { requiredKeys: ["wait", "width", "put", "drop"] },
);
const films = fc.tuple(fc.array(item), fc.array(change, { minLength: 1 })).map(([first, changes]) => {
  const items = new Map(first.map((each) => [each.id, each]));
  let ms = 0;
  return changes.map(({ wait, width, put, drop, ...events }) => {
    for (const each of drop) items.delete(each);
    for (const each of put) items.set(each.id, { x: 0, y: 0, text: "new", ...items.get(each.id), ...each });
    ms += wait;
    return { ms, size: { width, height: 600 }, items: [...items.values()], ...events };
  });
});
const sorted = (frames) => frames.map((frame) => ({ ...frame, items: frame.items.toSorted((a, b) => a.id - b.id) }));

test("frames come back as they went in, but for those that change nothing", async () => {
  await fc.assert(
    fc.property(films, (frames) => {
      const state = (frame) =>
        JSON.stringify([frame?.size, frame?.items.map(({ id, x, y, text }) => [id, x, y, text])]);
      const telling = sorted(frames).filter(
        (frame, at, all) => frame.activity || frame.slide || state(frame) !== state(all[at - 1]),
      );
      const text = Buffer.from(renderScreenText(frames)).toString();
      expect(sorted(parseScreenText(text))).toEqual(telling);
    }),
    SEEDED,
  );
});

test("a damaged text is refused by name, or read as some frames that render", async () => {
  await fc.assert(
    fc.property(
      films,
      fc.nat(),
      fc.nat(3),
      fc.constantFrom("", "-", "\n", '"', "9", "~", " "),
      (frames, at, cut, put) => {
        const text = renderScreenText(frames);
        let read;
        try {
          read = parseScreenText(text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut));
        } catch (error) {
          return error.code === "bad_screen_text";
        }
        return parseScreenText(renderScreenText(read)).length <= read.length;
      },
    ),
    SEEDED,
  );
});

test("every form of line is read", () => {
  const lines = String.raw`=1 20,10 Orders|20,80 Initech \"US\"|700,80 Open|20,120 \e|@400 !3|@900|^200 0 60 800 540 0 -40|-1,4|>2 20,40|700,40|~3:Sent|+5 30,560 One\nTwo|!50/2-4,9|@950|R640,480|~6 1,2 Late|5:Three`;
  const text = `${START}${lines.replaceAll("|", "\n")}\n`;
  const [first, active, moved, last] = parseScreenText(text);
  expect(first.items.map(({ text }) => text)).toEqual(["Orders", 'Initech "US"', "Open", ""]);
  expect(active.activity).toEqual([{ ms: 200, ids: [3] }]);
  expect(moved).toMatchObject({ ms: 900, slide: { dy: -40 }, activity: [{ ms: 50, ids: [2, 3, 4, 9] }] });
  expect(last.size).toEqual({ width: 640, height: 480 });
  expect(last.items).toEqual([
    { id: 2, x: 20, y: 40, text: 'Initech "US"' },
    { id: 3, x: 700, y: 40, text: "Sent" },
    { id: 5, x: 30, y: 560, text: "Three" },
    { id: 6, x: 1, y: 2, text: "Late" },
  ]);
});

test.for([
  ["", /begin with/],
  ["screenevents-state\nS8,6\n", /Line 2.*a time/],
  ["screenevents-state\n@0\n+1 2,3 a\n", /a screen/],
  [`${START}=1 2,3 a`, /cut short/],
  [`${START}?\n`, /Line 4.*no known line/],
  [`${START}2,3 a\n`, /bare row/],
  [`${START}+1 2,3\n`, /incomplete/],
  [`${START}+1 2,3 a"b\n`, /escaped/],
  [`${START}+1 2,3 \\q\n`, /escaped/],
  [`${START}+1 2,3 a\n+1 2,3 b\n`, /already/],
  [`${START}~1:a\n`, /not on the screen/],
  [`${START}-1\n`, /not on the screen/],
  [`${START}!5-3\n`, /no range/],
  [`${START}!1-999999\n`, /over 100000/],
  [`${START}@5\n@4\n`, /backwards/],
])("%j is refused", ([text, problem]) => {
  expect(() => parseScreenText(text)).toThrow(problem);
});

test("frames that no text could stand for are refused", () => {
  const twin = { id: 1, x: 0, y: 0, text: "a" };
  expect(() => renderScreenText([{ ms: 0, size: { width: 1, height: 1 }, items: [twin, twin] }])).toThrow(/one ID/);
});

test("a text keeps its ID through a scroll, a change and an absence, and slow drift is told in the end", () => {
  const tracker = new Tracker();
  const frame = (...rows) => {
    const elements = rows.map(([name, y], ref) => ({
      ref: `${ref}`,
      role: "text",
      name,
      box: { x: 0, y, width: 50, height: 12 },
    }));
    const { items } = tracker.frameOf({ location: "", size: { width: 800, height: 600 }, elements }, 0);
    return items.map(({ id, y }) => `${id}@${y}`).join(" ");
  };
  expect(frame(["Paid", 60], ["A", 80], ["Paid", 100], ["B", 120])).toBe("1@60 2@80 3@100 4@120");
  expect(frame(["A", 40], ["Paid", 60], ["B", 80])).toBe("2@40 3@60 4@80");
  expect(frame(["A", 50], ["Refunded", 60])).toBe("2@40 3@60");
  expect(frame(["A", 58], ["Refunded", 70], ["B", 84])).toBe("2@58 3@60 4@80");
});

test("a run's record shows its values and hides its secrets", async () => {
  const app = fakeExecutor({
    state: {},
    screen: (_, ui) => [ui.field("User"), ui.field("Token")],
  });
  const params = { user: "Ada", token: secret(() => "zebra-42") };
  const executor = recordFrames(app, { params });
  const doer = scriptedDoer(async (hands) => {
    await hands.fill("User", "Ada");
    await hands.fill("Token", "{token}");
  });
  await createAgent({ executor, doer, store: memoryStore() }).run("Enter {user} and {token}", { params });
  expect(app.actions.at(-1).text).toBe("zebra-42");
  expect(
    executor
      .frames()
      .at(-1)
      .items.map(({ text }) => text),
  ).toEqual(["Ada", "{typed}"]);
});
