import * as fc from "fast-check";
import { expect, test } from "vitest";
import { identify } from "../../src/core/compile/targets.js";
import { Wording } from "../../src/core/compile/wording.js";
import { lookOf, nearest } from "../../src/core/locate/likeness.js";
import { locate } from "../../src/core/locate/locate.js";
import { recognise } from "../../src/core/locate/similarity.js";
import { Tree } from "../../src/core/locate/tree.js";
import { actionOf } from "../../src/core/step.js";

const RUNS = { seed: 7, numRuns: 400 };
const NAMES = ["Acme", "Acme Labs", "Acme Labs Europe", "Acme, Inc.", "A.me", "Globex", "Globex 2", "{name}", "Zoë 王"];

const node = (role, name, ...children) => ({ role, name, children });
const wrapped = (inner, times) => (times === 0 ? inner : node("generic", "", wrapped(inner, times - 1)));
const buttons = ({ client, wrappers }) => [
  wrapped({ ...node("button", "Delete"), client }, wrappers),
  node("button", "Edit"),
];
const cells = (row) =>
  node("row", "", node("cell", row.client), node("cell", row.agent), node("cell", "", ...buttons(row)));
const HEADER = node("row", "", ...["Client", "Agent", ""].map((name) => node("columnheader", name)));
const LAYOUTS = {
  table: (rows) => node("table", "", HEADER, ...rows.map(cells)),
  "table with no header": (rows) => node("table", "", ...rows.map(cells)),
  lines: (rows) =>
    node("list", "", ...rows.map((row) => node("listitem", "", node("text", `${row.client}, Leeds`), ...buttons(row)))),
  cards: (rows) =>
    node(
      "generic",
      "",
      ...rows.map((row) =>
        wrapped(
          node("generic", "", node("heading", row.client), node("text", row.agent), ...buttons(row)),
          row.wrappers,
        ),
      ),
    ),
};

/** Each Delete button notes the client that it deletes, which locating never looks at. */
function treeOf(root) {
  const elements = [];
  const add = ({ children, ...element }, parent) => {
    const ref = `e${elements.length}`;
    elements.push({ ...element, ref, parent, box: { x: 0, y: 0, width: 10, height: 10 } });
    for (const child of children) add(child, ref);
  };
  add(root, undefined);
  return Tree.of({ location: "app", size: { width: 800, height: 600 }, elements });
}

function learn(tree, name) {
  const element = tree.screen.elements.find(({ client }) => client === name);
  const wording = new Wording("Delete {name}", { name }, []);
  return { element, target: identify({ tree, element, wording, nameValues: {} }) };
}

const name = fc.constantFrom(...NAMES);
const row = fc.record({ client: name, agent: name, wrappers: fc.nat(2) });
const distinctRows = fc.uniqueArray(row, { minLength: 2, maxLength: 5, selector: ({ client }) => client });
// A lesson in which the record's agent has its client's name cannot show which of the two was meant.
const lessons = distinctRows.filter(([{ client, agent }]) => client !== agent);

test.each(Object.entries(LAYOUTS))("what is identified in a %s is located again", async (_name, draw) => {
  await fc.assert(
    fc.property(distinctRows, (rows) => {
      const tree = treeOf(draw(rows));
      const { element, target } = learn(tree, rows[0].client);
      expect(locate(tree, target, { name: rows[0].client })).toEqual([element]);
    }),
    RUNS,
  );
});

test.each(Object.entries(LAYOUTS))("in any other %s, exactly the named records are found", async (_name, draw) => {
  await fc.assert(
    fc.property(lessons, fc.array(row, { maxLength: 6 }), name, (taught, rows, wanted) => {
      const { target } = learn(treeOf(draw(taught)), taught[0].client);
      const tree = treeOf(draw(rows));
      const expected = rows.map(({ client }) => client).filter((client) => client === wanted);
      expect(locate(tree, target, { name: wanted }).map(({ client }) => client)).toEqual(expected);
      // Similarity never chooses a record.
      expect(recognise(tree, target, { name: wanted }, true)?.client).toBe(expected.length === 1 ? wanted : undefined);
    }),
    RUNS,
  );
});

test("the ranking puts a renamed link first by its letters, look and place", () => {
  const link = (name, x) => ({ ref: name, role: "link", name, box: { x, y: 0, width: 60, height: 20 } });
  const screenOf = (...elements) => Tree.of({ location: "", size: { width: 800, height: 600 }, elements });
  const video = link("Video", 300);
  const target = { role: "link", name: "Video", hints: lookOf(screenOf(video), video) };
  const first = (...links) => nearest(screenOf(...links), target, {}, 1)[0].name;
  expect(first(link("Sport", 300), link("Videos", 360), link("News", 0))).toBe("Videos");
  expect(first(link("News", 0), link("Watch", 310), link("Sport", 600))).toBe("Watch");
});

test("a step whose target has only moved is the same action", () => {
  const at = (box) => ({ type: "click", intent: "Save", target: { role: "button", name: "Save", hints: { box } } });
  expect(actionOf(at("0 0 60 20"))).toEqual(actionOf(at("0 90 60 20")));
});

test("a nameless icon is ranked by the words of its attributes, wherever they have moved", () => {
  const icon = (ref, x, attributes) => ({
    ref,
    role: "button",
    name: "",
    attributes,
    box: { x, y: 0, width: 24, height: 24 },
  });
  const screenOf = (...elements) => Tree.of({ location: "", size: { width: 800, height: 600 }, elements });
  const old = icon("old", 300, { class: "bar-search", href: "/find?session=ab12cd&by=ann@example.com" });
  const hints = lookOf(screenOf(old), old);
  expect(hints.terms).toBe("find session by bar search");
  const now = screenOf(icon("language", 310, { id: "languageToggle" }), icon("search", 260, { id: "searchToggle" }));
  expect(nearest(now, { role: "button", name: "", hints }, {}, 1)[0].ref).toBe("search");
});
