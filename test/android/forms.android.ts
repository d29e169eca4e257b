// Older dumps have no hints: an empty field gives its hint as its text, just as a filled one gives its value.
import { expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { scriptedDoer } from "../../src/testing/index.js";
import { button, list, text } from "./glass.js";
import { Phone } from "./phone.js";

/** The doer replaces each text of `lesson`, once. `form.record` is what the form opens with. */
async function formOf(hints, lesson = {}, lay = (fields) => fields) {
  const form = { hints, record: {}, saved: undefined };
  const phone = await Phone.with({
    launch(glass) {
      [form.saved, glass.fields] = [undefined, { ...form.record }];
    },
    draw: ({ fields }) =>
      form.saved
        ? [text("Contact saved")]
        : [
            text("Contact"),
            ...lay(form.hints.map((field) => ({ class: "EditText", field }))),
            button("Save", () => (form.saved = { ...fields })),
          ],
  });
  onTestFinished(() => phone.close());
  phone.intercept = ([program]) => (program === "uiautomator" ? phone.xml().replace(/ hint=".*?"/g, "") : undefined);
  const doer = scriptedDoer(async (hands, session) => {
    for (const [shown, text] of Object.entries(lesson)) {
      const { ref } = (await session.observe()).elements.find(({ value }) => value === shown);
      await session.act({ type: "fill", at: { ref }, text });
    }
    await hands.click("Save");
  });
  const executor = android({ adbPath: phone.adbPath, grpc: false });
  const agent = createAgent({ executor, doer, store: memoryStore() });
  const save = (goal, params) =>
    agent.run(goal, {
      start: "com.example",
      params,
      reset: async () => phone.launch(),
      verify: () => Object.entries(params).every(([name, value]) => form.saved?.[name] === value),
    });
  return { form, phone, executor, save };
}

const LEARNED = { status: "succeeded", skill: { status: "active" } };
const REPLAYED = { status: "succeeded", mode: "replay" };

test("fields that only their hints tell apart get their own values, or none once the form has changed", async () => {
  const { form, phone, save } = await formOf(["First", "Last", "Phone"], { First: "Ann", Last: "Lee" });
  const add = (First, Last) => save("Add {First} {Last}", { First, Last });
  expect(await add("Ann", "Lee")).toMatchObject(LEARNED);
  expect(await add("Bo", "Chen")).toMatchObject(REPLAYED);
  expect(await add("Li", "Li")).toMatchObject(REPLAYED);
  expect(await add("Last", "2")).toMatchObject(REPLAYED);
  form.hints = ["First", "Nickname", "Phone"];
  expect(await add("Al", "Day")).toMatchObject({ status: "failed" });
  expect([form.saved, phone.fields.Nickname]).toEqual([undefined, undefined]);
});

const SIX = { Home: "Ayr", Work: "Bath", a: "A", b: "B", c: "C", d: "D" };

test.each([
  ["in another field", { Home: "Bath", Work: "Leeds" }],
  ["in both fields", { Home: "Leeds", Work: "Leeds" }],
  ["in a field below the fold", { ...SIX, e: "E", f: "Leeds", g: "G", h: "Leeds 2" }],
])("on a form that opens filled in, a record with the learned text %s is left as it is", async (_, record) => {
  const hints = Object.keys(record);
  const { form, phone, save } = await formOf(hints, { Leeds: "York" }, (fields) => [list(fields)]);
  form.record = { ...record, Home: "Leeds", Work: "Hull", f: "F" };
  const move = (Home) => save("Move house to {Home}", { Home });
  expect(await move("York")).toMatchObject(LEARNED);
  form.record.Work = "Ely";
  expect(await move("Rye")).toMatchObject(REPLAYED);
  form.record = record;
  expect(await move("Deal")).toMatchObject({ status: "failed" });
  expect([form.saved, phone.fields]).toEqual([undefined, record]);
});

test("a field keeps its place as the form scrolls, and has no name where that is lost", async () => {
  const { executor } = await formOf([..."ABCDEFGHIJKLMNOPQRST"], {}, (fields) => [list(fields)]);
  const after = async (...scrolls) => {
    for (const dy of scrolls) await executor.act({ type: "scroll", dx: 0, dy });
    return (await executor.observe()).elements.find(({ role }) => role === "textbox").name;
  };
  expect([await after(), await after(400), await after(600, 600, 600)]).toEqual(["A (1st field)", "C (3rd field)", ""]);
});
