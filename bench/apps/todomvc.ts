import { type App, changing, filesIn, listen, rows } from "./app.js";
import { npmPackage } from "./install.js";

const ITEMS = ["Buy milk", "Buy milk powder", "Walk the dog", "Pay rent"];
const NAMED = rows("item", "Walk the dog", "Buy milk", "Pay rent", "Buy milk powder");
const item = (text: string | undefined): string => `#todo-list li:has(label:text-is("${text}"))`;

export const todomvc: App = {
  name: "todomvc",
  versions: ["vanillajs", "react", "backbone", "angularjs"],
  async run({ version, page }) {
    const server = await listen(filesIn(npmPackage("todomvc", "0.1.1")));
    const start = `${server.url}/examples/${version}/index.html`;
    return {
      ...server,
      start,
      async reset() {
        await page.goto(start);
        await page.evaluate("localStorage.clear()");
        await page.reload();
        for (const text of ITEMS) {
          await page.fill("#new-todo", text);
          await page.press("#new-todo", "Enter");
          await page.waitForSelector(item(text));
        }
        await page.goto("about:blank");
      },
      async facts() {
        const { origins } = await page.context().storageState();
        const facts: string[] = [];
        // Each framework nests its items in its own way.
        for (const { value } of origins.find(({ origin }) => origin === server.url)?.localStorage ?? []) {
          if (!/^[[{]/.test(value)) continue;
          JSON.parse(value, (_key, each) => {
            if (each?.title) facts.push(`${each.title}|${each.completed ? "done" : "open"}`);
            return each;
          });
        }
        return facts;
      },
    };
  },
  tasks: [
    {
      goal: "Add the item {item}",
      values: rows("item", "Call mum", "Fix the bike", "Book 2 seats", "Buy"),
      gestures: ({ item = "" }) => [
        ["fill", "#new-todo", item],
        ["key", "Enter"],
      ],
      after: (facts, { item }) => [...facts, `${item}|open`],
    },
    {
      goal: "Complete the item {item}",
      values: NAMED,
      gestures: (values) => [["click", `${item(values.item)} .toggle`]],
      after: (facts, { item }) => changing(facts, item, () => `${item}|done`),
    },
    {
      goal: "Delete the item {item}",
      values: NAMED,
      gestures: (values) => [
        ["hover", `${item(values.item)} label`],
        ["click", `${item(values.item)} .destroy`],
      ],
      after: (facts, { item }) => changing(facts, item),
    },
    {
      goal: "Reword the item {item} as {text}",
      values: rows(
        "item|text",
        "Walk the dog|Feed the cat",
        "Buy milk|Get cream",
        "Pay rent|Pay tax",
        "Buy milk powder|Get flour",
      ),
      gestures: (values) => [
        ["doubleClick", `${item(values.item)} label`],
        ["fill", "#todo-list .edit", values.text ?? ""],
        ["key", "Enter"],
      ],
      after: (facts, { item, text }) => changing(facts, item, () => `${text}|open`),
    },
  ],
};
