// One small app for the core's tests. `world` is what a test changes behind the agent's back.
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";

export const start = "https://shop.test/";
export const ADD = "Add customer {name} in {city}";
export const REMOVE = "Remove customer {name}";

export const add = (name, city) => async (hands) => {
  await hands.fill("Name", name);
  await hands.fill("City", city);
  await hands.click("Add");
};
export const remove = (name) => (hands) => hands.click({ name: "Remove", in: name });

export function shop({ scripts = [], polled = false, ...options } = {}) {
  const world = { add: "Add", city: "City", status: 200, saves: true, shows: true, popup: undefined, onAdd() {} };
  const rows = Object.entries({ "Acme Labs Europe": "Paris", "Acme Labs": "Oslo", Globex: "Rome" });
  const app = fakeExecutor({
    polled,
    location: start,
    state: { rows, message: "" },
    onOpen: (state) => Object.assign(state, { message: "" }),
    screen: (state, ui) => [
      ui.heading("Customers"),
      ui.field("Name"),
      ui.field(world.city),
      ui.button(world.add, async (form, send) => {
        const row = [form.Name, form[world.city]];
        send({ body: JSON.stringify(row), status: world.status });
        if (world.saves) state.rows.push(row);
        if (world.status === 200 && world.shows) state.message = `Added ${form.Name}`;
        await world.onAdd();
      }),
      ui.table(
        ["Customer", "Town", "Action"],
        (world.shows ? state.rows : rows).map(([name, city], index) => [
          name,
          city,
          ui.button("Remove", (_, send) => {
            send({ method: "DELETE", body: JSON.stringify({ name }) });
            state.rows.splice(index, 1);
            state.message = `Removed ${name}`;
          }),
        ]),
      ),
      state.message && ui.status(state.message),
      world.popup &&
        ui.dialog(
          "News",
          world.popup.map((name) => ui.button(name, () => Object.assign(world, { popup: undefined }))),
        ),
    ],
  });
  const doer = scriptedDoer(...scripts);
  const store = options.store ?? memoryStore();
  const agentWith = (more = {}) =>
    createAgent({ executor: app, store, timeouts: { verifyMs: 0, commitMs: 20 }, ...options, ...more });
  const agent = agentWith({ doer });
  const count = (name) => app.state.rows.filter(([each]) => each === name).length;
  const verify = ({ params }) => app.state.rows.some(([name, city]) => name === params.name && city === params.city);

  return {
    ...{ app, world, doer, store, agent, agentWith, count, verify },
    presses: (name = "Add") => app.actions.filter(({ type, on }) => type === "click" && on === name).length,
    add: (name, more = {}, by = agent) => by.run(ADD, { start, params: { name, city: "Bern" }, verify, ...more }),
    remove: (name, more = {}) =>
      agent.run(REMOVE, { start, params: { name }, verify: () => count(name) === 0, ...more }),
    statuses: async () => (await store.list("default")).skills.map(({ standing }) => standing.status),
  };
}

/** A shop whose agent has learned to add a customer, and proved it unless `reset` is taken away. */
export async function taught({ scripts = [], ...options } = {}, more = {}) {
  const made = shop({ ...options, scripts: [add("Ada", "Bern"), ...scripts] });
  await made.add("Ada", { reset: made.app.reset, ...more });
  made.app.actions.length = 0;
  return made;
}

export const failed = (code) => ({ status: "failed", verified: false, error: { code } });
export const uncertain = { status: "uncertain", verified: false };
export const replayed = { status: "succeeded", mode: "replay", modelCalls: 0 };
export const never = () => new Promise(() => {});
export const boom = () => {
  throw new Error("boom");
};
