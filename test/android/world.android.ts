// ANDROID_WORLD may name AndroidWorld's checkout, and ANDROID_WORLD_PYTHON a Python for it, to try its own code too.
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { androidWorld } from "../../src/platforms/android/index.js";
import { scriptedDoer } from "../../src/testing/index.js";
import { text } from "./glass.js";
import { Phone } from "./phone.js";

const folder = (name) => fileURLToPath(new URL(`world/${name}`, import.meta.url));
const { ANDROID_WORLD, ANDROID_WORLD_PYTHON } = process.env;

async function open(options = { cwd: folder("stand-in") }) {
  const state = { wifi: true, commands: [] };
  const onTap = () => Object.assign(state, { wifi: !state.wifi });
  const toggle = () => ({ class: "Switch", has: { text: "Wi-Fi", checkable: true, checked: state.wifi }, onTap });
  const phone = await Phone.with({ launch() {}, draw: () => [toggle(), text("Zoë's $(net)", "network")] });
  // AndroidWorld's commands erase files and set the clock, so they are answered here and reach no shell.
  phone.intercept = ([, first, ...rest]) => {
    if (first !== "-P") return undefined;
    const command = rest.slice(4).join(" ");
    state.commands.push(command);
    if (command.startsWith("svc wifi")) state.wifi = command.endsWith("enable");
    if (command.includes("Does not exist")) return "Does not exist\n";
    if (command === "pm list packages") return "package:com.example\n";
    return command === "settings get global wifi_on" ? `${Number(state.wifi)}\n` : "";
  };
  vi.stubEnv("PYTHONDONTWRITEBYTECODE", "1");
  const world = androidWorld({ adbPath: phone.adbPath, grpc: false, ...options });
  onTestFinished(() => world.close().finally(() => phone.close()));
  const agentWith = (script) =>
    createAgent({ executor: world.executor, doer: scriptedDoer(script), store: memoryStore() });
  return { world, state, agentWith };
}

async function learnsAndReplaysWifi({ world, state, agentWith }) {
  const agent = agentWith(async (hands, session) => {
    await session.act({ type: "open", target: "com.example" });
    await hands.click("Wi-Fi");
  });
  const first = await world.begin("SystemWifiTurnOn");
  expect([first.goal, state.wifi]).toEqual(["Turn wifi on.", false]);
  expect(await first.options.verify.verify({ outputs: {} })).toMatchObject({ passed: false });
  expect(await agent.run(first.goal, first.options)).toMatchObject({ verified: true, skill: { status: "active" } });
  const second = await world.begin("SystemWifiTurnOn", { index: 1 });
  expect(await agent.run(second.goal, second.options)).toMatchObject({ verified: true, mode: "replay", modelCalls: 0 });
  await expect(first.options.verify.verify({ outputs: {} })).rejects.toThrow(/not set up/);
}

test("a task is learned, proved and replayed, and torn down before each set-up", async () => {
  const opened = await open();
  await learnsAndReplaysWifi(opened);
  await opened.world.close();
  const acts = opened.state.commands.filter((command) => !command.startsWith("settings"));
  expect(acts).toEqual([...Array(3).fill(["svc wifi disable", "torn down"]).flat(), "closed"]);
});

test("what a run reads is the answer to a question", async () => {
  const { world, agentWith } = await open();
  const { goal, options } = await world.begin("Question");
  const right = await agentWith((hands) => hands.read("Zoë's $(net)", "name")).run(goal, options);
  const wrong = await agentWith((hands) => hands.read("Wi-Fi", "answer")).run(goal, options);
  expect([right.verified, wrong.error.code]).toEqual([true, "verify_failed"]);
});

test("an unknown task, and a Python without AndroidWorld, each say so", async () => {
  await expect((await open()).world.begin("Nope")).rejects.toThrow(/no task "Nope"/);
  await expect((await open({ cwd: folder("") })).world.tasks()).rejects.toThrow(/No module named 'android_world'/);
  await expect((await open({ python: "/no/python" })).world.tasks()).rejects.toMatchObject({
    code: "missing_dependency",
  });
});

test.runIf(ANDROID_WORLD)("AndroidWorld's own code sets a task up and scores it", { timeout: 180_000 }, async () => {
  vi.stubEnv("PYTHONPATH", `${folder("real")}:${ANDROID_WORLD}`);
  const opened = await open({ python: ANDROID_WORLD_PYTHON, cwd: ANDROID_WORLD });
  expect(await opened.world.tasks()).toHaveLength(116);
  await learnsAndReplaysWifi(opened);
});
