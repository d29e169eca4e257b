import { secret } from "preact-sdk";
import { exportTest } from "preact-sdk/playwright-test";
import { expect, test } from "vitest";

const skillOf = (steps, params = {}) => ({
  ...{ format: 1, id: "tag", version: 1, app: "https://app.example", outputs: [] },
  ...{ phrasings: [{ text: "Tag it" }], params, steps },
});
const fill = (text, target = { role: "textbox", name: "Tag" }) => ({ type: "fill", intent: "Fill", target, text });

test("a test reads as one would write it", () => {
  const after = [{ is: "shown", target: { role: "status", name: "{#} tags" } }];
  const skill = skillOf([{ ...fill("{tag|upper}"), after }], { tag: { type: "text" } });
  expect(exportTest(skill, { params: { tag: "new" } })).toBe(String.raw`// Exported from the skill tag, version 1.
import { expect, test } from "@playwright/test";

test("Tag it", async ({ page }) => {
  const start = "https://app.example";

  await page.goto(start);

  await test.step("Fill", async () => {
    await page.getByRole("textbox", { name: "Tag", exact: true }).fill("NEW");
    await expect(page.getByRole("status").filter({ has: page.getByText(/^\s*\d+([.,:/-]\d+)* tags\s*$/) }).first()).toBeVisible();
  });
});
`);
});

test("a list is written out item by item", () => {
  const skill = skillOf([{ type: "forEach", intent: "Each", list: "tags", steps: [fill("{tags}")] }], {
    tags: { type: "list" },
  });
  expect(exportTest(skill, { params: { tags: ["a", "b"] } }).match(/fill\(.*\)/g)).toEqual(['fill("a")', 'fill("b")']);
});

test.each([["hunter22"], [secret("hunter22")]])("a secret is read from the environment, even if it is given", (key) => {
  const source = exportTest(skillOf([fill("{key}")], { key: { type: "secret" } }), { params: { key } });
  expect(source).toContain("String(process.env.KEY)");
  expect(source).not.toContain("hunter22");
});

test("missing values are named", () => {
  const skill = skillOf([fill("{a}{b}")], { a: { type: "text" }, b: { type: "text" } });
  expect(() => exportTest(skill)).toThrow("each of: a, b");
  expect(() => exportTest(skill, { params: { a: ["1", "2"], b: "3" } })).toThrow("takes one a");
});

test.each([
  ["needs more than a page", { type: "ask", intent: "Pick the oldest", action: "click" }],
  ["calls the skill other", { type: "call", intent: "Call", skill: "other" }],
  ["worked out on each run", fill("{@tomorrow|date:YYYY-MM-DD}")],
  ["a card", fill("x", { role: "textbox", record: { role: "generic", depth: 1, has: [{ text: "Ada" }] } })],
  [
    "texts apart",
    fill("x", {
      role: "textbox",
      record: { role: "listitem", has: [{ text: "Ada", field: "text 1 of 3", among: ["text 1 of 3", "text 2 of 3"] }] },
    }),
  ],
])("a skill is refused where a plain test would be wrong: %s", (why, step) => {
  expect(() => exportTest(skillOf([step]))).toThrow(
    expect.objectContaining({ code: "unsupported", message: expect.stringContaining(why) }),
  );
});
