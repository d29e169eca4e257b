// OSWorld's own DesktopEnv sets a task up and scores it. Only its virtual machine is replaced, by this display.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createAgent, memoryStore } from "preact-sdk";
import { osworldEnv } from "preact-sdk/osworld";
import { scriptedDoer } from "preact-sdk/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { apps, expectRun, newFolder, python, quitApps, REPLAYED, saveAs, timeouts, useGuest } from "./harness.js";

const guestUrl = useGuest();

test("osworld: its own package sets a task up, scores the lesson and the replay, and takes giving up", async () => {
  vi.stubEnv("PYTHONPATH", join(import.meta.dirname, "no-machine"));
  vi.stubEnv("GUEST_ADDRESS", new URL(guestUrl()).host);
  const cwd = newFolder();
  const env = osworldEnv({ python, cwd, env: { provider_name: "docker" } });
  onTestFinished(() => env.close().then(() => void vi.unstubAllEnvs()));
  const begin = async (task) => {
    await quitApps();
    writeFileSync(join(cwd, "task.json"), JSON.stringify({ id: "own", instruction: "Save a note", ...task }));
    return env.begin(join(cwd, "task.json"));
  };

  const path = join(cwd, "note.txt");
  const note = {
    config: [
      { type: "execute", parameters: { command: ["rm", "-f", path] } },
      { type: "launch", parameters: { command: apps.editor } },
    ],
    evaluator: {
      func: "exact_match",
      result: { type: "vm_command_line", command: ["cat", path] },
      expected: { type: "rule", rules: { expected: "Buy milk" } },
    },
  };
  const doer = scriptedDoer(async (hands, session) => {
    await expect.poll(async () => (await session.observe()).elements, { timeout: 30_000 }).not.toEqual([]);
    await hands.fill({ role: "textbox" }, "Buy milk");
    await saveAs(hands, path);
  });
  const store = memoryStore();
  const agent = createAgent({ executor: env.executor, doer, store, timeouts: { ...timeouts, stepMs: 30_000 } });
  const { goal, options } = await begin(note);
  const reset = () => quitApps().then(options.reset);
  await expectRun(agent.run(goal, { ...options, reset }), { mode: "doer", skill: { status: "active" } });
  const again = await begin(note);
  expect(await again.options.verify.verify()).toMatchObject({ passed: false });
  await expectRun(agent.run(again.goal, again.options), REPLAYED);

  expect(await again.giveUp()).toBe(0);
  expect(await (await begin({ evaluator: { func: "infeasible" } })).giveUp()).toBe(1);
});
