import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createAgent, memoryStore, Unsupported } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { finish } from "./clock.js";

/** The three members, with a tree that takes a second to read. */
function slow(inner) {
  const calls = [];
  const executor = {
    platform: "slow",
    async observe() {
      calls.push("read");
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return inner.observe();
    },
    async act(action) {
      calls.push(action.type);
      return inner.act(action);
    },
  };
  return { executor, calls };
}

test("a replayed step costs one tree read and one input, reads and settled switches included", async () => {
  const app = fakeExecutor({
    location: "notes",
    state: { saved: "", isPinned: false },
    screen: (state, ui) => [
      ui.field("Title"),
      ui.field("Total", { value: "12" }),
      ui.checkbox("Pinned", state.isPinned, (isPinned) => Object.assign(state, { isPinned })),
      ui.button("Save", (form) => Object.assign(state, { saved: form.Title })),
      ui.status(state.saved && `Saved ${state.saved}`),
    ],
  });
  const { executor, calls } = slow(app);
  const doer = scriptedDoer(async (hands) => {
    await hands.fill("Title", "Milk");
    await hands.read("Total", "total");
    await hands.check("Pinned");
    await hands.click("Save");
  });
  const agent = createAgent({ executor, doer, store: memoryStore() });
  const run = (title) =>
    finish(
      agent.run("Pin the note {title}", {
        start: "notes",
        params: { title },
        reset: app.reset,
        verify: () => app.state.saved === title,
      }),
    );
  await run("Milk");
  calls.length = 0;
  expect(await run("Eggs")).toMatchObject({ status: "succeeded", mode: "replay", outputs: { total: "12" } });
  expect(calls).toEqual(["open", "read", "fill", "read", "read", "click", "read"]);
});

test("text that an executor refuses outright is not tried key by key", async () => {
  const app = fakeExecutor({ state: {}, screen: (_, ui) => [ui.field("Name", { value: "old" })] });
  const { executor, calls } = slow({
    ...app,
    act: () => Promise.reject(new Unsupported("It has no such letter.", { final: true })),
  });
  const doer = scriptedDoer((hands) => hands.fill("Name", "王"));
  const result = await finish(createAgent({ executor, doer, store: memoryStore() }).run("Enter 王"));
  expect(result.error.code).toBe("unsupported");
  expect(calls.filter((call) => call !== "read")).toEqual(["fill"]);
});

const ROW = 50;
const HEIGHT = 400;

/** A list that shows eight rows, and reuses their refs. Its clock ticks at every look. */
function contacts() {
  const state = { names: [], top: 0, removed: [], looks: 0 };
  const box = (y, height = ROW) => ({ x: 0, y, width: 300, height });
  const first = () => Math.floor(state.top / ROW);
  const { executor } = slow({
    observe() {
      const rows = state.names.slice(first(), Math.ceil((state.top + HEIGHT) / ROW)).flatMap((name, index) => {
        const at = box((first() + index) * ROW - state.top);
        return [
          { ref: `r${index}`, parent: "list", role: "listitem", name: "", box: at },
          { ref: `t${index}`, parent: `r${index}`, role: "text", name, box: at },
          { ref: `${index}`, parent: `r${index}`, role: "button", name: "Remove", box: at },
        ];
      });
      const attributes = { scrollable: String(state.names.length * ROW > HEIGHT) };
      const elements = [
        { ref: "list", role: "list", name: "", box: box(0, HEIGHT), attributes },
        ...rows,
        { ref: "clock", role: "text", name: `0:${state.looks++}`, box: box(HEIGHT + ROW) },
        { ref: "status", role: "status", name: state.removed.length ? "Removed" : "", box: box(HEIGHT + 2 * ROW) },
      ];
      return { app: "contacts", location: "contacts", size: { width: 300, height: 600 }, elements };
    },
    act(action) {
      if (action.type === "scroll")
        state.top = Math.max(0, Math.min(state.top + action.dy, state.names.length * ROW - HEIGHT));
      if (action.type === "click") state.removed.push(...state.names.splice(first() + Number(action.at.ref), 1));
    },
  });
  const doer = scriptedDoer((hands) => hands.click({ name: "Remove", in: "Ann" }));
  const agent = createAgent({ executor, doer, store: memoryStore() });
  async function remove(name, names, top = 0) {
    const reset = async () => void Object.assign(state, { names: [...names], top, removed: [] });
    await reset();
    const verify = () => state.removed.join() === name;
    const result = await finish(agent.run("Remove {name}", { start: "contacts", params: { name }, reset, verify }));
    return [result.error?.code ?? result.mode, ...state.removed];
  }
  return remove;
}

test("a record is found above, in or below the view, and never picked from among twins", async () => {
  const remove = contacts();
  await remove("Ann", ["Bob", "Ann", "Cy"]);
  const row = fc.nat(29);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(row, { maxLength: 2 }), fc.nat(30 * ROW - HEIGHT), async (places, top) => {
      const names = Array.from({ length: 30 }, (_, index) => (places.includes(index) ? "Zed" : `Zed ${index}`));
      expect(await remove("Zed", names, top)).toEqual([["not_found"], ["replay", "Zed"], ["ambiguous"]][places.length]);
    }),
    // The example's twins take the same place in two views that follow each other.
    { seed: 6, numRuns: 40, examples: [[[2, 8], 0]] },
  );
});

test("a list with no end in reach is not acted on", async () => {
  const remove = contacts();
  await remove("Ann", ["Bob", "Ann", "Cy"]);
  const names = Array.from({ length: 1000 }, (_, index) => `Zed ${index}`);
  expect(await remove("Zed 3", names)).toEqual(["blocked"]);
});
