import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Action } from "../core/action.js";
import { PreactError } from "../core/errors.js";
import type { Executor } from "../core/executor.js";
import { centreOf } from "../core/locate/ground.js";
import { textOf } from "../core/locate/labels.js";
import { Tree } from "../core/locate/tree.js";
import type { Screen, ScreenElement } from "../core/screen.js";
import type { ConformanceCase } from "./conformance.js";
import { findOne, type Sought } from "./scripted-doer.js";

/** An executor, and the conformance app for it to drive. */
export interface ExecutorFixture {
  executor: Executor;
  /** Opening this shows the app in its first state. */
  start: string;
}

export interface ExecutorConformanceOptions {
  /** The cases that the platform cannot pass, by name, each with the reason. */
  skip?: Record<string, string>;
}

const PATIENCE_MS = 10_000;
const POLL_MS = 20;
const AWKWARD_TEXT = `"a" <b> & {c} $(d) 'e' %s`;
const FOREIGN_TEXT = `Zoë 王 ${AWKWARD_TEXT}`;

const CASES: Record<string, (app: Driver) => Promise<void>> = {
  async "gives a well-formed screen, parents first"({ executor }): Promise<void> {
    const { location, size, elements } = await executor.observe();
    assert.ok(executor.platform && location && size.width > 0 && size.height > 0, "platform, location and size");
    const seen = new Set<string>();
    for (const { ref, parent, name, box } of elements) {
      assert.ok(!seen.has(ref), `the ref ${ref} is used twice`);
      assert.ok(parent === undefined || seen.has(parent), `"${name}" comes before its parent`);
      assert.ok([box.x, box.y, box.width, box.height].every(Number.isFinite), `the box of "${name}"`);
      seen.add(ref);
    }
  },

  async "names elements by ARIA role and label, with their state"(app): Promise<void> {
    assert.equal((await app.find({ role: "textbox", name: "Name" })).value, "old text");
    assert.equal((await app.find({ role: "checkbox", name: "Agree" })).checked, false);
    assert.equal((await app.find({ role: "button", name: "Locked" })).disabled, true);
    assert.ok(!(await app.find({ role: "button", name: "Save" })).disabled, "Save is enabled");
  },

  async "clicks the element that a ref names, in its own row"(app): Promise<void> {
    await app.act({ type: "click", at: await app.at({ name: "Remove", in: "Acme Europe" }) });
    await app.expect(customersIn, ["Acme", "Globex"]);
  },

  async "clicks a point in the units of its boxes"(app): Promise<void> {
    await app.act({ type: "click", at: centreOf((await app.find({ name: "Remove", in: "Globex" })).box) });
    await app.expect(customersIn, ["Acme", "Acme Europe"]);
  },

  async "fills by replacing, down to nothing"(app): Promise<void> {
    for (const text of ["new", ""]) {
      await app.act({ type: "fill", at: await app.at("Name"), text });
      await app.expect((screen) => findOne(screen, "Name").value ?? "", text);
    }
  },

  async "enters quotes and other signs intact"(app): Promise<void> {
    await app.act({ type: "fill", at: await app.at("Name"), text: AWKWARD_TEXT });
    await app.act({ type: "click", at: await app.at("Save") });
    await app.expect(statusIn, `Saved ${AWKWARD_TEXT}`);
  },

  async "enters any script intact, or refuses before it acts"(app): Promise<void> {
    let expected = FOREIGN_TEXT;
    await app.act({ type: "fill", at: await app.at("Name"), text: FOREIGN_TEXT }).catch((error) => {
      if (error?.name !== "Unsupported") throw error;
      expected = "old text";
    });
    await app.act({ type: "click", at: await app.at("Save") });
    await app.expect(statusIn, `Saved ${expected}`);
  },

  async "types and presses keys where the focus is"(app): Promise<void> {
    await app.act({ type: "fill", at: await app.at("Name"), text: "" });
    await app.act({ type: "click", at: await app.at("Name") });
    await app.expect((screen) => findOne(screen, "Name").focused, true);
    for (const text of ["Ad", "a"]) await app.act({ type: "type", text });
    await app.act({ type: "key", keys: "Enter" });
    await app.expect(statusIn, "Saved Ada");
  },

  async "sets a tick box, and does not toggle it"(app): Promise<void> {
    for (const checked of [true, true, false, false]) {
      await app.act({ type: "check", at: await app.at("Agree"), checked });
      await app.expect((screen) => findOne(screen, "Agree").checked, checked);
    }
  },

  async "selects an option by its label"(app): Promise<void> {
    await app.act({ type: "select", at: await app.at("Plan"), option: "Pro" });
    await app.expect((screen) => findOne(screen, "Plan").value, "Pro");
  },

  async "marks a password field, and shows only the length of its text"(app): Promise<void> {
    await app.act({ type: "fill", at: await app.at("Password"), text: "tulip-7731" });
    await app.expect((screen) => findOne(screen, "Password").value?.length, 10);
    assert.equal((await app.find("Password")).attributes?.type, "password");
    assert.doesNotMatch(JSON.stringify(await app.executor.observe()), /tulip/);
  },

  async "throws for a ref that it never gave"(app): Promise<void> {
    await assert.rejects(app.act({ type: "click", at: { ref: "no-such-ref" } }));
    await app.expect(customersIn, ["Acme", "Acme Europe", "Globex"]);
  },

  async "throws Unsupported for an action that it lacks"(app): Promise<void> {
    await assert.rejects(app.act({ type: "levitate" } as never), { name: "Unsupported" });
  },
};

/**
 * What every `Executor` must do, tried on the conformance app: see `conformancePage`. `setUp` is called for each case,
 * and the executor is closed after it.
 *
 * @example
 * for (const { name, run } of executorConformance(() => ({ executor: playwright(), start }))) test(name, run);
 */
export function executorConformance(
  setUp: () => ExecutorFixture | Promise<ExecutorFixture>,
  { skip = {} }: ExecutorConformanceOptions = {},
): ConformanceCase[] {
  const stray = Object.keys(skip).find((name) => !Object.hasOwn(CASES, name) || !skip[name]);
  if (stray !== undefined) {
    const advice = `Give each skip a reason and one of these names: ${Object.keys(CASES).join("; ")}.`;
    throw new PreactError("invalid_option", `"${stray}" cannot be skipped. ${advice}`);
  }
  return Object.entries(CASES).map(([name, check]) => {
    if (skip[name])
      return { name: `${name} (skipped: ${skip[name]})`, skip: skip[name], run: async (): Promise<void> => {} };
    return { name, run: async (): Promise<void> => tryOut(await setUp(), check) };
  });
}

interface Driver extends ExecutorFixture {
  find(sought: Sought): Promise<ScreenElement>;
  at(sought: Sought): Promise<{ ref: string }>;
  act(action: Action): Promise<unknown>;
  /** Waits for something about the screen to be as expected. */
  expect(read: (screen: Screen) => unknown, expected: unknown): Promise<void>;
}

async function tryOut({ executor, start }: ExecutorFixture, check: (app: Driver) => Promise<void>): Promise<void> {
  const find = async (sought: Sought): Promise<ScreenElement> => findOne(await executor.observe(), sought);
  const expect = async (read: (screen: Screen) => unknown, expected: unknown): Promise<void> => {
    for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(POLL_MS)) {
      try {
        return assert.deepEqual(read(await executor.observe()), expected);
      } catch (error) {
        if (performance.now() >= deadline) throw error;
      }
    }
  };
  const at = async (sought: Sought): Promise<{ ref: string }> => ({ ref: (await find(sought)).ref });
  try {
    await executor.act({ type: "open", target: start });
    await expect(statusIn, "Ready");
    await check({ executor, start, find, at, expect, act: (action): Promise<unknown> => executor.act(action) });
  } finally {
    await executor.close?.();
  }
}

function customersIn({ elements }: Screen): string[] {
  return [...new Set(elements.map(({ name }) => name).filter((name) => /^(Acme|Acme Europe|Globex)$/.test(name)))];
}

function statusIn(screen: Screen): string | undefined {
  const tree = Tree.of(screen);
  return screen.elements.map((element) => textOf(tree, element)).findLast((text) => /^(Ready$|Saved )/.test(text));
}
