import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DeltaReader, DeltaWriter } from "../../src/platforms/playwright/delta.js";

const either = (...values) => fc.constantFrom(...values);
const element = fc.record(
  {
    ref: either("a", "b", "c", "d"),
    name: either("Save", "Send"),
    box: fc.record({ x: either(0, 1) }),
    value: either("", undefined),
    checked: either(true),
    options: fc.array(either("x", "y"), { maxLength: 1 }),
  },
  { requiredKeys: ["ref", "name", "box"] },
);

test("every screen arrives whole, across new documents, lost answers and readers that change it", async () => {
  const turns = fc.array(fc.tuple(fc.array(element, { maxLength: 4 }), either("", "", "again", "new", "lost")));
  const property = fc.asyncProperty(turns, async (all) => {
    let [writer, elements] = [new DeltaWriter(), []];
    const reader = new DeltaReader();
    for (const [next, event] of all) {
      if (event === "new") writer = new DeltaWriter();
      if (event === "lost") writer.write({ elements: next }, { id: "lost" });
      elements = event === "again" ? [...next.slice(0, 1), ...elements] : next;
      const screen = await reader.read(async (request) => structuredClone(writer.write({ elements }, request)));
      expect(screen).toEqual({ elements });
      for (const each of screen.elements) each.box.x = each.name = "changed";
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("only what has changed is sent", () => {
  const writer = new DeltaWriter();
  const screenOf = (names) => ({ elements: [...names].map((name, ref) => ({ ref, name })) });
  writer.write(screenOf("abcde"), { id: "1" });
  expect(writer.write(screenOf("abXde"), { id: "2", since: "1" }).parts).toEqual([
    [0, 2],
    { ref: 2, name: "X" },
    [3, 5],
  ]);
});
