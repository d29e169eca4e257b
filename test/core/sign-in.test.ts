import { describe, expect, it } from "vitest";
import { createAgent, memoryStore, secret } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { failed, replayed, start } from "./shop.js";

const GOAL = "Add contacts {first} and {second}";
const signIn = async (hands) => {
  await hands.fill("Email", "ann@shop.test");
  await hands.fill("Password", "{password}");
  await hands.click("Sign in");
};
const addBoth = async (hands) => {
  for (const name of ["Ada", "Bob"]) {
    await hands.fill("Email", name);
    await hands.click("Add");
  }
};

async function office({ showsUser = true, signedIn = false } = {}) {
  const world = { endsAt: -1, status: 200 };
  const app = fakeExecutor({
    state: { user: signedIn ? "ann@shop.test" : "", rows: [], error: "" },
    screen: (state, ui) =>
      state.user
        ? [
            ui.heading("Contacts"),
            showsUser && `Signed in as ${state.user}`,
            ui.field("Email"),
            ui.button("Add", (form, send) => {
              const hasEnded = state.rows.length === world.endsAt;
              send({ body: JSON.stringify([form.Email]), status: hasEnded ? 401 : world.status });
              if (hasEnded) [state.user, world.endsAt] = ["", -1];
              else state.rows.push(form.Email);
              form.Email = "";
            }),
            ui.table(
              ["Contact"],
              state.rows.map((name) => [name]),
            ),
          ]
        : [
            ui.heading("Welcome"),
            state.error && ui.alert(state.error),
            ui.field("Email"),
            ui.password("Password"),
            ui.button("Sign in", (form, send) => {
              const isRight = form.Password === "hunter22";
              send({ url: "/session", status: isRight ? 200 : 401 });
              Object.assign(state, isRight ? { user: form.Email, error: "" } : { error: "Wrong password" });
              form.Email = "";
            }),
          ],
  });
  const agent = createAgent({ executor: app, store: memoryStore(), timeouts: { verifyMs: 0, commitMs: 20 } });
  const account = { user: "ann@shop.test", password: secret("hunter22") };
  const run = (params, more = {}, goal = GOAL) =>
    agent.run(goal, { start, params: { ...account, first: "Cy", second: "Di", ...params }, ...more });
  const teach = (script, goal = GOAL, reset = app.reset) =>
    run(
      { first: "Ada", second: "Bob" },
      { doer: scriptedDoer(script), reset, verify: () => app.state.rows.length === 2 },
      goal,
    );
  const learned = await teach(async (hands) => {
    if (!signedIn) await signIn(hands);
    await addBoth(hands);
  });
  expect(learned.skill?.status, learned.notes.join()).toBe("active");
  app.state.rows.length = 0;
  app.actions.length = 0;
  const signIns = () => app.actions.filter(({ on }) => on === "Sign in").length;
  return { app, agent, world, run, teach, learned, signIns };
}

describe("signing in", () => {
  it("is skipped on a page that is signed in, and done on one that is not", async () => {
    const { app, run, signIns } = await office();
    expect(await run()).toMatchObject(replayed);
    expect([app.state.rows, signIns()]).toEqual([["Cy", "Di"], 0]);
    await app.reset();
    expect(await run()).toMatchObject({ ...replayed, skill: { version: 1 } });
    expect([app.state.rows, signIns()]).toEqual([["Cy", "Di"], 1]);
  });

  it("is no commit, so a key is free again when the job itself was refused", async () => {
    const { app, world, run, learned } = await office();
    expect(learned.steps.map(({ commit }) => commit)).toEqual([false, false, false, false, true, false, true]);
    await app.reset();
    world.status = 422;
    expect(await run({}, { key: "k" })).toMatchObject(failed("refused"));
    world.status = 200;
    expect(await run({}, { key: "k" })).toMatchObject(replayed);
  });

  it("fails plainly on a wrong password, which it tries once", async () => {
    const { app, run, signIns } = await office();
    await app.reset();
    expect(await run({ password: secret("nonsense") })).toMatchObject(failed("refused"));
    expect(signIns()).toBe(1);
  });

  it.each([0, 1])("is done again when the session ends after %i commits, and repeats none", async (count) => {
    const { app, world, run, signIns } = await office();
    world.endsAt = count;
    expect(await run()).toMatchObject({ ...replayed, skill: { version: 1, status: "active" } });
    expect([app.state.rows, signIns()]).toEqual([["Cy", "Di"], 1]);
  });

  it.each([true, false])("never works in another account's session (the app names it: %s)", async (showsUser) => {
    const { app, run } = await office({ showsUser });
    expect(await run({ user: "eve@shop.test" })).toMatchObject(failed("condition_failed"));
    expect(app.state.rows).toEqual([]);
  });

  it("is lent to a skill that was learned while signed in", async () => {
    const { app, run, teach } = await office();
    const other = "Enter {first} and {second}";
    await teach(addBoth, other, () => app.state.rows.splice(0));
    await app.reset();
    expect(await run({}, {}, other)).toMatchObject(replayed);
    expect(app.state.rows).toEqual(["Cy", "Di"]);
  });

  it("is learned from the doer when the app first asks for it", async () => {
    const { app, run } = await office({ signedIn: true });
    const signOut = () => void Object.assign(app.state, { user: "", rows: [] });
    const verify = () => app.state.rows.join() === "Cy,Di";
    signOut();
    expect(await run({}, { doer: scriptedDoer(signIn), verify, reset: signOut })).toMatchObject({ verified: true });
    signOut();
    expect(await run({}, { verify })).toMatchObject({ ...replayed, verified: true });
  });
});
