// What learning adds to a doer's actions, and what the gate adds to its replays.
import assert from "node:assert/strict";
import { type Agent, createAgent, defaultGate, type Gate, memoryStore } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { compare, timed } from "./compare.js";
import { GOAL, NOTE, script, serveSite } from "./site.js";

export async function learning(elements: number): Promise<void> {
  const rounds = elements > 10_000 ? 1 : 7;
  await using site = await serveSite(elements);
  await using browser = await launchBrowser();
  const [executor, page] = [playwright({ page: await browser.newPage() }), await browser.newPage()];
  const { start } = site;

  async function learn(agent: Agent, status: string, options: object = {}): Promise<void> {
    const { skill, notes } = await agent.run(GOAL, { ...site.lesson(), ...options });
    assert.equal(skill?.status, status, notes.join(" "));
  }

  await compare("The doer's actions, recorded, compiled and stored", rounds, {
    lesson: () =>
      site.time(() => learn(createAgent({ executor, store: memoryStore() }), "probation", { reset: undefined })),
    script: () => site.time(() => script(page, start, NOTE)),
    "script, with an ARIA snapshot before each action": () =>
      site.time(() => script(page, start, NOTE, () => page.locator("body").ariaSnapshot())),
  });

  let agent: Agent;
  await compare("One of the gate's rehearsals", rounds, {
    async rehearsal() {
      const times: number[] = [];
      const gate: Gate = {
        async judge(candidate) {
          const ruling = Promise.try(() => defaultGate.judge(candidate));
          times.push(await timed(() => ruling));
          return ruling;
        },
      };
      agent = createAgent({ executor, store: memoryStore(), gate });
      await site.time(() => learn(agent, "active"));
      return times.reduce((sum, ms) => sum + ms) / times.length;
    },
    replay: () => site.time(() => agent.run(GOAL, { start, params: NOTE })),
  });
}
