// What a lesson cannot show ends in a miss or a failure, and never in a wrong replay.
import { describe, expect, it } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { fakeExecutor, scriptedDoer } from "../../src/testing/index.js";
import { failed, replayed, start } from "./shop.js";

/** Teaches the goal once. What it gives runs the goal again, with no verifier, from a changed state. */
async function teach({ state, screen, polled }, goal, params, script) {
  const app = fakeExecutor({ location: start, state: { sent: [], ...state }, screen, polled });
  const agent = createAgent({ executor: app, store: memoryStore(), timeouts: { verifyMs: 0, commitMs: 20 } });
  const { skill, error } = await agent.run(goal, { start, params, doer: scriptedDoer(script) });
  expect(error).toBeUndefined();
  await agent.skills.approve(skill.id);
  return async (params, changes = {}, more = {}) => {
    await app.reset();
    Object.assign(app.state, changes);
    return { ...(await agent.run(goal, { start, params, ...more })), sent: app.state.sent };
  };
}

describe("a bulk action", () => {
  const NAMES = ["Ann Lee", "Bo Chan", "Cy Dorn", "Di Eng"];
  const stopped = { ...failed("already_selected"), sent: [] };

  function people({ button = "Delete selected", box = "Select", layout = "table", ticked = [], asks, polled } = {}) {
    function screen(state, ui) {
      const tick = (name) =>
        ui.checkbox(box, state.ticked.includes(name), (isOn) => {
          state.ticked = isOn ? [...state.ticked, name] : state.ticked.filter((each) => each !== name);
        });
      const act = (_, send) => {
        send();
        Object.assign(state, { sent: [...state.sent, ...state.ticked], ticked: [], isAsking: false });
      };
      const star = (name) => ui.checkbox("Star", state.starred.includes(name), () => {});
      const items = (role) => NAMES.map((name) => ({ role, children: [tick(name), name] }));
      const rows = NAMES.map((name) => [tick(name), name, star(name)]);
      return [
        ui.heading("People"),
        layout === "table" && ui.table(["", "Name", ""], rows),
        layout === "list" && { role: "list", children: items("listitem") },
        layout === "cards" && { role: "generic", children: items("generic") },
        ui.button(button, asks ? () => Object.assign(state, { isAsking: true }) : act),
        state.isAsking && ui.dialog("Sure?", [ui.button("Cancel", () => {}), ui.button("OK", act)]),
        state.sent.length > 0 && ui.status(`Done ${state.sent.length}`),
      ];
    }
    return (name) =>
      teach(
        { state: { ticked, starred: [] }, screen, polled },
        "Deal with {name}",
        { name },
        async (hands, session) => {
          for (const each of [name].flat()) {
            const { elements } = await session.observe();
            const upToName = elements.slice(
              0,
              elements.findIndex((element) => element.name === each),
            );
            const { ref } = upToName.findLast(({ role }) => role === "checkbox");
            await session.act({ type: "check", at: { ref }, checked: true });
          }
          await hands.click(button);
          if (asks) await hands.click("OK");
        },
      );
  }

  it.each([
    {},
    { asks: true, button: "Delete" },
    { polled: true },
    { button: "Apply" },
    { button: "Löschen", box: "Auswählen" },
    { layout: "list", button: "Archive", box: "" },
    { layout: "cards" },
  ])("takes no row that was ticked already: %o", async (options) => {
    const again = await people(options)("Ann Lee");
    const name = "Bo Chan";
    expect(await again({ name })).toMatchObject({ ...replayed, sent: [name] });
    expect(await again({ name }, { ticked: [name], starred: NAMES })).toMatchObject({ ...replayed, sent: [name] });
    const result = await again({ name }, { ticked: ["Cy Dorn"] });
    expect(result).toMatchObject(stopped);
    expect(result.error.message).toContain('the row of "Cy Dorn", ticked');
  });

  it("takes all that a loop has ticked, and no more", async () => {
    const again = await people()(NAMES.slice(0, 2));
    const name = NAMES.slice(1);
    expect(await again({ name })).toMatchObject({ ...replayed, sent: name });
    expect(await again({ name }, { ticked: ["Ann Lee"] })).toMatchObject(stopped);
  });

  it("is not left to a doer", async () => {
    const again = await people()("Ann Lee");
    const doer = scriptedDoer((hands) => hands.click("Delete selected"));
    expect(await again({ name: "Bo Chan" }, { ticked: ["Cy Dorn"] }, { doer })).toMatchObject(stopped);
  });

  it.each([
    { button: "Save", box: "" },
    { button: "Update", box: "Active" },
    { button: "Grant", box: "Admin", ticked: ["Di Eng"] },
  ])("is not what keeps each row's own setting: %o", async (options) => {
    const again = await people(options)("Ann Lee");
    const result = await again({ name: "Bo Chan" }, { ticked: ["Cy Dorn"] });
    expect(result).toMatchObject({ ...replayed, sent: ["Cy Dorn", "Bo Chan"] });
  });
});

describe("a value that is also a label", () => {
  function ticket(goal, state, labels, { role = "button", types = true } = {}) {
    const screen = ({ sent }, ui) => [
      ui.heading("Ticket"),
      ui.field("Note"),
      ...labels.map((name) => ({
        role,
        name,
        onPress(form, send) {
          send({ body: JSON.stringify(form) });
          sent.push(name);
        },
      })),
      sent.length > 0 && ui.status("Done"),
    ];
    return teach({ screen }, goal, { state }, async (hands) => {
      if (types) await hands.fill("Note", state);
      await hands.click(labels[0]);
    });
  }

  it.each([
    ["Close", "Reopen", ["Close", "Reopen"]],
    ["close", "reopen", ["Close", "Reopen"]],
    ["Closed", "Reopened", ["Close", "Reopen"]],
    ["Closed", "Open", ["Mark as closed", "Mark as open"]],
    ["Close", "Reopen", ["Close", "Reopen"], { role: "menuitem" }],
    ["close", "reopen", ["Close", "Reopen"], { types: false }],
  ])("is not varied: %s, %s, %j (%#)", async (state, other, labels, options) => {
    const again = await ticket("Set the ticket to {state}", state, labels, options);
    expect(await again({ state })).toMatchObject({ ...replayed, sent: [labels[0]] });
    expect(await again({ state: other })).toMatchObject({ ...failed("no_skill"), sent: [] });
  });

  it("picks the button, if that is all that it does", async () => {
    const again = await ticket("Set the ticket to {state}", "Close", ["Close", "Reopen"], { types: false });
    expect(await again({ state: "Reopen" })).toMatchObject({ ...replayed, sent: ["Reopen"] });
  });

  it.each([
    ["Add the note {state}", "note", "Save note"],
    ["Note the floor {state}", "2", "Go to step 2"],
  ])("is varied if it is only a word of the goal, or a figure: %s", async (goal, state, label) => {
    const again = await ticket(goal, state, [label]);
    expect(await again({ state: "7" })).toMatchObject({ ...replayed, sent: [label] });
  });
});
