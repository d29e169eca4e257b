import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type App, changing, launch, rows } from "./app.js";
import { npmPackage } from "./install.js";

const TITLES = ["Shopping", "Shopping list", "Cookery", "Travel plans"];
const HEADERS = { "X-Requested-With": "TiddlyWiki" };

const tool = (title: string | undefined, name: string): string =>
  `[data-tiddler-title="${title}"] .tc-tiddler-controls button[class*="${name}"]`;
const SAVE = ".tc-tiddler-edit-frame .tc-tiddler-controls button:has(.tc-image-done-button)";
const TITLE = "input.tc-titlebar";
const TEXT = "iframe.tc-edit-texteditor";

export const tiddlywiki: App = {
  name: "tiddlywiki",
  versions: ["5.1.23", "5.4.1"],
  async run({ version, scratch, page }) {
    const command = join(npmPackage("tiddlywiki", version), "tiddlywiki.js");
    execFileSync(command, ["wiki", "--init", "server"], { cwd: scratch });
    const server = await launch((port) => [command, "wiki", "--listen", "host=127.0.0.1", `port=${port}`], scratch);
    const address = (place: string, title: string): string =>
      `${server.url}/${place}/default/tiddlers/${encodeURIComponent(title)}`;
    const titles = async (): Promise<string[]> => {
      const all = (await (await fetch(`${server.url}/recipes/default/tiddlers.json`)).json()) as { title: string }[];
      return all.map(({ title }) => title);
    };
    const put = (title: string, text: string): Promise<Response> =>
      fetch(address("recipes", title), { method: "PUT", headers: HEADERS, body: JSON.stringify({ title, text }) });
    return {
      ...server,
      start: server.url,
      async reset() {
        await page.goto("about:blank");
        for (const title of [...(await titles()), "$:/StoryList"])
          await fetch(address("bags", title), { method: "DELETE", headers: HEADERS });
        for (const title of TITLES) await put(title, "Some notes");
        await put("$:/DefaultTiddlers", TITLES.map((title) => `[[${title}]]`).join(" "));
      },
      async facts() {
        const kept = (await titles()).filter((title) => !/^(Draft of|\$:)/.test(title));
        return Promise.all(
          kept.map(async (title) => {
            const response = await fetch(address("recipes", title));
            const { text = "", tags = "" } = (response.ok ? await response.json() : {}) as Record<string, string>;
            return `${title}|${text}|${tags}`;
          }),
        );
      },
    };
  },
  tasks: [
    {
      goal: "Create a tiddler {title} that says {text}",
      values: rows(
        "title|text",
        "Garden|Water the roses",
        "Car|Change the oil",
        "Books 2027|Read more",
        "Café|Try the tart",
      ),
      gestures: ({ title = "", text = "" }) => [
        ["click", 'button[class*="new-tiddler"]'],
        ["fill", TITLE, title],
        ["fill", TEXT, text],
        ["click", SAVE],
      ],
      after: (facts, { title, text }) => [...facts, `${title}|${text}|`],
    },
    {
      goal: "Replace the text of {title} with {text}",
      values: rows(
        "title|text",
        "Cookery|Bake bread",
        "Shopping|Buy milk",
        "Travel plans|See Lisbon",
        "Shopping list|Eggs",
      ),
      gestures: ({ title, text = "" }) => [
        ["click", tool(title, "Fedit")],
        ["fill", TEXT, text],
        ["click", SAVE],
      ],
      after: (facts, { title, text }) => changing(facts, title, () => `${title}|${text}|`),
    },
    {
      goal: "Tag {title} with {tag}",
      values: rows("title|tag", "Cookery|kitchen", "Shopping|errand", "Travel plans|summer", "Shopping list|weekly"),
      gestures: ({ title, tag = "" }) => [
        ["click", tool(title, "Fedit")],
        ["fill", ".tc-add-tag-name input", tag],
        ["click", ".tc-add-tag-button button"],
        ["click", SAVE],
      ],
      after: (facts, { title, tag }) => changing(facts, title, (fact) => fact + tag),
    },
    {
      goal: "Rename the tiddler {title} to {name}",
      values: rows("title|name", "Cookery|Baking", "Shopping|Errands", "Travel plans|Trips", "Shopping list|Groceries"),
      gestures: ({ title, name = "" }) => [
        ["click", tool(title, "Fedit")],
        ["fill", TITLE, name],
        ["click", SAVE],
      ],
      after: (facts, { title, name }) => changing(facts, title, () => `${name}|Some notes|`),
    },
  ],
};
