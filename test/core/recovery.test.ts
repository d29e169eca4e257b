import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { interruption, logRecovery, mustSurvive, perturb, profiles } from "../../src/eval/index.js";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { finish } from "./clock.js";

const PAY = "Pay {name}";
const pay = async (hands) => {
  await hands.click("New payment");
  await hands.fill("Payee", "Ann");
  await hands.click("Continue");
};

/** Three members, so no write is seen. Its form is a dialog with a button that some pop-ups have too. */
function bank({ asksAtOnce = false } = {}) {
  const paid = [];
  const app = fakeExecutor({
    polled: true,
    location: "bank",
    state: { isOpen: false, message: "" },
    onOpen: (state) => Object.assign(state, { isOpen: false, message: "" }),
    screen: (state, ui) => [
      ui.button("New payment", () => Object.assign(state, { isOpen: true })),
      state.message && ui.status(state.message),
      state.isOpen &&
        ui.dialog("", [
          ui.heading("Payment"),
          !asksAtOnce && ui.field("Payee"),
          ui.button("Continue", ({ Payee = "Ann" }) => {
            paid.push(Payee);
            Object.assign(state, { isOpen: false, message: `Paid ${Payee}` });
          }),
          ui.button("Cancel", () => Object.assign(state, { isOpen: false })),
        ]),
    ],
  });
  const store = memoryStore();
  const reset = () => paid.splice(0);
  async function run(profile, { name = "Bob", goal = PAY, seed, verify, doer, onAgent, ...options } = {}) {
    reset();
    await using agent = createAgent({ executor: profile ? perturb(app, profile, { seed }) : app, store, ...options });
    const remedies = [];
    agent.on("recovery", ({ remedy, button }) => remedies.push(button ?? remedy));
    onAgent?.(agent);
    const params = goal === PAY ? { name } : undefined;
    const teaching = doer && { doer: scriptedDoer(doer), reset, verify: () => paid.join() === name };
    return { ...(await finish(agent.run(goal, { start: "bank", params, ...teaching }))), remedies, paid: [...paid] };
  }
  return { app, store, run, teach: (more, profile) => run(profile, { name: "Ann", doer: pay, ...more }) };
}

async function taught() {
  const made = bank();
  await made.teach();
  return made;
}

const replayed = { status: "succeeded", mode: "replay", modelCalls: 0, paid: ["Bob"] };
const stopped = { status: "failed", paid: [] };
const polish = (more) =>
  interruption("polish", {
    ...{ shape: "dialog", blocks: true, title: "Oceń nas", text: "Podoba ci się?" },
    ...{ dismisses: "Nie teraz", leadsAway: "Oceń", ...more },
  });

describe("replay", () => {
  const REMEDIES = {
    partial_loading_skeleton: [],
    execution_delay_loading: [],
    execution_delay_frozen: [],
    app_hang_restart_required: ["wait", "wait", "reopen"],
    state_reset_home: ["reopen"],
    popup_permission: ["Not now"],
    popup_security: ["Cancel"],
    interstitial_ad: ["Maybe later"],
    ad_trial_offer: ["Close"],
    rate_dialog: ["No thanks"],
    update_system: ["Later"],
    update_app_sheet: [],
    notification_message: ["Dismiss"],
  };
  test.each(Object.entries(REMEDIES))("gets past %s by %j", async (profile, remedies) => {
    const { run } = await taught();
    expect(await run(profile)).toMatchObject({ ...replayed, remedies });
    const off = await run(profile, { recovery: false });
    expect(off).toMatchObject({ ...(remedies.length > 0 ? stopped : replayed), remedies: [] });
  });

  test("a consent sheet is accepted only with the host's leave", async () => {
    const { run } = await taught();
    const refused = await run("bottom_sheet_consent");
    expect(refused).toMatchObject({ ...stopped, error: { code: "blocked" }, remedies: ["Accept"] });
    expect(refused.error.message).toContain('"Your privacy choices" closes only by "Accept"');
    expect(await run("bottom_sheet_consent", { confirm: () => true })).toMatchObject(replayed);
  });

  test("leave for one dialog is no leave for the next, though it has the same title and button", async () => {
    const { app, store } = await taught();
    const offer = (text) =>
      interruption("offer", {
        shape: "dialog",
        blocks: true,
        title: "Special offer",
        text,
        dismisses: "OK",
        leadsAway: "More",
      });
    const executor = perturb(perturb(app, offer("Add it for $90")), offer("Add it for $0"));
    const confirm = vi.fn(() => false).mockReturnValueOnce(true);
    await using agent = createAgent({ executor, store, confirm });
    const { error } = await finish(agent.run(PAY, { start: "bank", params: { name: "Bob" } }));
    expect([error?.code, confirm.mock.calls.length]).toEqual(["blocked", 2]);
  });

  test("dropped input is sent again, unless it may have been a commit", async () => {
    const { run } = await taught();
    const outcomes = new Set();
    for (let seed = 0; seed < 30; seed++) {
      const { status, paid, remedies } = await run("action_drop_random", { seed });
      outcomes.add([status, ...paid, ...new Set(remedies)].join());
    }
    expect(outcomes).toEqual(new Set(["succeeded,Bob", "succeeded,Bob,retry", "uncertain"]));
  });

  test("a pop-up's button does not pass for that of the dialog which it hides", async () => {
    const { run } = bank({ asksAtOnce: true });
    const doer = (hands) => hands.click("New payment").then(() => hands.click("Continue"));
    await run(undefined, { goal: "Pay the rent", name: "Ann", doer });
    const result = await run("popup_security", { goal: "Pay the rent" });
    expect(result).toMatchObject({ ...replayed, paid: ["Ann"], remedies: ["Cancel"] });

    // The commit is the second action: what became of it cannot be known, so it is not sent again.
    expect(await run("app_hang_restart_required", { goal: "Pay the rent" })).toMatchObject({
      status: "uncertain",
      paid: [],
    });
    expect(await run("state_reset_home", { goal: "Pay the rent" })).toMatchObject({
      status: "uncertain",
      paid: ["Ann"],
    });
  });

  test("an overlay in unknown words is backed out of, or else put to a model, whose choice may need leave", async () => {
    const { run } = await taught();
    expect(await run(polish())).toMatchObject(stopped);
    const choosing = (agrees) => ({ heal: { ask: async () => ({ answer: { reason: "", button: 2, agrees } }) } });
    const asked = await run(polish(), { model: choosing(false) });
    expect(asked).toMatchObject({ status: "succeeded", mode: "hybrid", modelCalls: 1, paid: ["Bob"] });
    const blocked = { ...stopped, error: { code: "blocked" } };
    expect(await run(polish(), { model: choosing(true) })).toMatchObject(blocked);
    for (const dismisses of ["Yes, install", "Alle akzeptieren", "Autoriser", "Sí", "許可する"])
      expect(await run(polish({ dismisses }), { model: choosing(false) })).toMatchObject(blocked);
  });

  test("its diagnoses and remedies are logged", async () => {
    const folder = mkdtempSync(join(tmpdir(), "recovery-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    await (await taught()).run("rate_dialog", { onAgent: (agent) => logRecovery(agent, folder) });
    const lines = (name) => readFileSync(join(folder, name), "utf8").trim().split("\n").map(JSON.parse);
    expect(lines("diagnosis.jsonl").map(({ trouble }) => trouble)).toEqual(["interruption", "none", "none", "none"]);
    expect(lines("recovery.jsonl")).toMatchObject([{ remedy: "dismiss", button: "No thanks", count: 1 }]);
  });
});

describe("the doer", () => {
  test.each(["rate_dialog", "execution_delay_frozen"])(
    "never sees %s, which is no part of its skill",
    async (profile) => {
      const { teach, run } = bank();
      expect(await teach({}, profile)).toMatchObject({ status: "succeeded", skill: { status: "active" } });
      expect((await run()).steps).toHaveLength(3);
    },
  );

  test("finds a hung app opened afresh", async () => {
    const doer = async (hands) => {
      await hands.click("New payment");
      await hands.fill("Payee", "Ann");
      await pay(hands);
    };
    const result = await bank().teach({ doer }, "app_hang_restart_required");
    expect(result).toMatchObject({ status: "succeeded", paid: ["Ann"], remedies: ["wait", "wait", "reopen"] });
  });
});

describe("the gate", () => {
  test.each([
    [["popup_security", "state_reset_home"], "active", /survived popup_security, state_reset_home/],
    [[profiles.rate_dialog, "bottom_sheet_consent"], "rejected", /under bottom_sheet_consent \(seed 0\) failed/],
    [["font_size_large"], "draft", /changes a real setting/],
  ])("requires its profiles, and leaves the work done (%#)", async (chosen, status, reason) => {
    const { teach, store } = bank();
    expect(await teach({ gate: mustSurvive(chosen) })).toMatchObject({ status: "succeeded", paid: ["Ann"] });
    const [{ standing }] = (await store.list("default")).skills;
    expect(standing).toMatchObject({ status, reason: expect.stringMatching(reason) });
  });

  test("that is cut short leaves a draft, which no ordinary run promotes", async () => {
    const { app, store, teach } = bank();
    let close;
    const act = () => {
      void close();
      return new Promise(() => {});
    };
    const gate = mustSurvive([{ name: "closing", wrap: () => ({ ...app, act }) }]);
    const result = await teach({ gate, onAgent: (agent) => (close = () => agent.close()) });
    expect(result.error.code).toBe("aborted");
    expect((await store.list("default")).skills).toMatchObject([{ standing: { status: "draft" } }]);
  });

  test("promotes nothing that it could not try", async () => {
    const ruling = await mustSurvive(["rate_dialog"], {
      gate: { judge: () => ({ status: "probation", reason: "there was no reset" }) },
    }).judge({});
    expect(ruling.status).toBe("draft");
  });
});
