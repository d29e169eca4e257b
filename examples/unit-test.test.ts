// Unit-testing an agent with no browser and no model.
import { createAgent, memoryStore } from "preact-sdk";
import { fakeExecutor, scriptedDoer } from "preact-sdk/testing";
import { expect, test } from "vitest";

test("adding a customer is learned once, then replayed with a new name", async () => {
  const app = fakeExecutor({
    state: { customers: [] as string[] },
    screen: ({ customers }, ui) => [
      ui.field("Name"),
      ui.button("Add", (form) => customers.push(form.Name ?? "")),
      ...customers,
    ],
  });
  const doer = scriptedDoer(async (hands) => {
    await hands.fill("Name", "Ada");
    await hands.click("Add");
  });
  const agent = createAgent({ executor: app, doer, store: memoryStore() });

  await agent.run("Add customer Ada", { verify: () => app.state.customers.includes("Ada"), reset: app.reset });
  const result = await agent.run("Add customer Grace");

  expect(result).toMatchObject({ status: "succeeded", mode: "replay", modelCalls: 0 });
  expect(app.state.customers).toEqual(["Ada", "Grace"]);
  expect(doer.calls).toHaveLength(1);
});
