import { slotsOf } from "../../src/core/template.js";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor } from "../../src/testing/index.js";

export const app = "https://app.test";

/** An export with an active skill for each id and phrasing. A slot called `n` takes numbers. */
export function bundle(phrasings) {
  const skills = Object.entries(phrasings).map(([id, text]) => ({
    status: "active",
    reason: "proved",
    skill: {
      ...{ format: 1, id, version: 1, app, phrasings: [{ text }], outputs: [] },
      params: Object.fromEntries(slotsOf(text).map((name) => [name, { type: name === "n" ? "number" : "text" }])),
      steps: [{ type: "click", intent: "Press Go", target: { role: "button", name: "Go" } }],
    },
  }));
  return JSON.stringify({ format: 1, skills });
}

export async function knowing(phrasings, options = {}) {
  const executor = fakeExecutor({ state: {}, screen: () => [] });
  const agent = createAgent({ executor, store: memoryStore(), ...options });
  await agent.skills.import(bundle(phrasings), { trust: true });
  return agent;
}

export async function missOf(agent, goal) {
  let miss;
  await agent.recall(goal, { app, onMiss: (given) => (miss = given) });
  return miss;
}

export const CHORES = {
  refund: "Refund the invoice of {customer}",
  password: "Reset the password of {user}",
  holiday: "Book a holiday from {from} until {to}",
  printer: "Order toner for the printer on floor {n}",
  report: "Download the monthly sales report",
  meeting: "Schedule a meeting with {person}",
  parcel: "Track the parcel {code}",
  dark: "Switch on dark mode",
};
