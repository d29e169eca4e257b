// Older dumps have no hints: an empty field gives its hint as its text.
import { expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { scriptedDoer } from "../../src/testing/index.js";
import { button, text } from "./glass.js";
import { Phone } from "./phone.js";

test("fields that only their hints tell apart get their own values, in any order", async () => {
  const hints = ["First name", "Last name", "Phone"];
  let saved;
  const phone = await Phone.with({
    launch: () => (saved = undefined),
    draw: ({ fields }) =>
      saved
        ? [text("Contact saved")]
        : [
            text("Create contact"),
            ...hints.map((field) => ({ class: "EditText", field })),
            button("Save", () => (saved = { ...fields })),
          ],
  });
  onTestFinished(() => phone.close());
  phone.intercept = ([program]) => (program === "uiautomator" ? phone.xml().replace(/ hint=".*?"/g, "") : undefined);
  const doer = scriptedDoer(async (hands, session) => {
    for (const [hint, text] of Object.entries({ "First name": "Ann", "Last name": "Lee" })) {
      const { ref } = (await session.observe()).elements.find(({ value }) => value === hint);
      await session.act({ type: "fill", at: { ref }, text });
    }
    await hands.click("Save");
  });
  const agent = createAgent({ executor: android({ adbPath: phone.adbPath, grpc: false }), doer, store: memoryStore() });
  const add = (first, last) =>
    agent.run("Add {first} {last}", {
      start: "com.example",
      params: { first, last },
      reset: async () => phone.launch(),
      verify: () => saved?.["First name"] === first && saved["Last name"] === last,
    });
  expect(await add("Ann", "Lee")).toMatchObject({ status: "succeeded", skill: { status: "active" } });
  hints.reverse();
  expect(await add("Bo", "Chen")).toMatchObject({ status: "succeeded", mode: "replay" });
  expect(await add("Li", "Li")).toMatchObject({ status: "succeeded", mode: "replay" });
  hints.splice(1, 1, "Nickname");
  expect(await add("Al", "Day")).toMatchObject({ status: "failed" });
  expect([saved, phone.fields.Nickname]).toEqual([undefined, undefined]);
});
