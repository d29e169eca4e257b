// A task of two steps on the fake executor, which takes almost no time, so that what a store costs shows.
import assert from "node:assert/strict";
import { type Agent, createAgent, memoryStore, type Skill, type SkillStore } from "preact-sdk";
import { fakeExecutor, scriptedDoer } from "preact-sdk/testing";
import { timed } from "./compare.js";
import { APP, goalOf, phrasingOf, UNSEEN } from "./skills.js";

const start = `${APP}/`;
const app = fakeExecutor({
  location: start,
  state: { saved: "" },
  screen: (state, ui) => [
    ui.field("Customer"),
    ui.button("Save", (form) => Object.assign(state, { saved: form.Customer })),
    state.saved && ui.status(`Saved ${state.saved}`),
  ],
});
let lessons = 0;

export function agentOn(store: SkillStore): Agent {
  return createAgent({ executor: app, store });
}

/** One whole run that ends in a new active skill: the miss, the doer, compiling, the gate and the write. */
export async function learn(agent: Agent): Promise<number> {
  await app.reset();
  const doer = scriptedDoer(async (hands) => {
    await hands.fill("Customer", "Acme");
    await hands.click("Save");
  });
  const options = { start, params: { customer: "Acme" }, verify: (): boolean => app.state.saved === "Acme" };
  return timed(async () => {
    const { mode, skill } = await agent.run(phrasingOf(UNSEEN + lessons++), { ...options, reset: app.reset, doer });
    assert.deepEqual([mode, skill?.status], ["doer", "active"]);
  });
}

export async function replay(agent: Agent, key?: string): Promise<number> {
  await app.reset();
  const ms = await timed(async () => assert.equal((await agent.run(goalOf(7), { start, key })).status, "succeeded"));
  assert.equal(app.state.saved, "Globex Europe");
  return ms;
}

/** The skill that a made-up library has copies of. */
export async function modelSkill(): Promise<Skill> {
  const agent = agentOn(memoryStore());
  await learn(agent);
  return (await agent.store.list("default")).skills[0]?.skill ?? assert.fail();
}
