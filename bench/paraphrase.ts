// How often the right skill is among those proposed for a goal in new words.
// npx tsx bench/paraphrase.ts [folder] [--verbose]. The folder has WebArena Verified's goals and the plan of its templates.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { createAgent, type Embedder, memoryStore, ngramEmbedder } from "preact-sdk";
import { localEmbedder } from "preact-sdk/embeddings";
import { fakeExecutor } from "preact-sdk/testing";

type Goal = { text: string; slot?: number }[];
interface Template {
  site: string;
  names: string[];
  goals: Goal[];
  lesson?: Goal;
}

const { positionals, values: flags } = parseArgs({ allowPositionals: true, options: { verbose: { type: "boolean" } } });
const folder = positionals[0] ?? "../shared/recall";
const tasks: { id: number; site: string; intent: string }[] = JSON.parse(
  readFileSync(resolve(folder, "webarena.json"), "utf8"),
);
const { planTemplates } = await import(pathToFileURL(resolve(folder, "templates.mjs")).href);
const templates = (planTemplates(tasks).templates as Template[]).filter(({ lesson }) => lesson);

const questions = readFileSync(new URL("recall/paraphrases.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => /^\d/.test(line))
  .map((line) => {
    const { site, intent } = tasks.find(({ id }) => id === Number.parseInt(line, 10)) ?? assert.fail(line);
    const isTask = (goal: Goal): boolean => goal.map(({ text }) => text).join("") === intent;
    const serial = templates.findIndex((template) => template.site === site && template.goals.some(isTask));
    const pieces = templates[serial]?.goals.find(isTask) ?? assert.fail(line);
    const value = (_: string, slot: string): string =>
      pieces.find((piece) => piece.slot === Number(slot))?.text ?? assert.fail(line);
    return { site, id: `skill-${serial}`, goal: line.replace(/^\d+ /, "").replace(/\{(\d)\}/g, value) };
  });

/** Only the phrasings matter here, so every skill has the same step. */
function bundleOf(appOf: (site: string) => string): string {
  const skills = templates.map(({ site, names, lesson = [] }, serial) => ({
    format: 1,
    id: `skill-${serial}`,
    version: 1,
    app: appOf(site),
    phrasings: [{ text: lesson.map(({ text, slot }) => (slot === undefined ? text : `{${names[slot]}}`)).join("") }],
    params: Object.fromEntries(names.map((name) => [name, { type: "text" }])),
    outputs: [],
    steps: [{ type: "click", intent: "Press Submit", target: { role: "button", name: "Submit" } }],
  }));
  return JSON.stringify({ format: 1, skills: skills.map((skill) => ({ status: "active", reason: "", skill })) });
}

async function measure(embedder: Embedder, appOf: (site: string) => string): Promise<string> {
  const agent = createAgent({
    executor: fakeExecutor({ state: {}, screen: () => [] }),
    store: memoryStore(),
    embedder,
  });
  await agent.skills.import(bundleOf(appOf), { trust: true });
  const ranks: number[] = [];
  for (const { site, id, goal } of questions) {
    let ids: string[] = [];
    const hit = await agent.recall(goal, {
      app: appOf(site),
      onMiss({ nearest, reasons }): void {
        assert.ok(nearest.length > 0, reasons.join("\n"));
        ids = nearest.map((each) => each.id);
      },
    });
    ranks.push((hit ? [hit.skill.id] : ids).indexOf(id));
    if (flags.verbose && ranks.at(-1) === -1) console.log(`  ${hit ? "worded like another skill" : "missed"}: ${goal}`);
  }
  const share = (count: number): string => `${count} (${((count / ranks.length) * 100).toFixed(1)}%)`;
  return [1, 5, 20]
    .map((top) => `top ${top}: ${share(ranks.filter((rank) => rank >= 0 && rank < top).length)}`)
    .join(", ");
}

console.log(`${questions.length} paraphrases of ${templates.length} skills`);
for (const embedder of [ngramEmbedder, localEmbedder()]) {
  console.log(`${embedder.name}, an app for each site: ${await measure(embedder, (site) => site)}`);
  console.log(`${embedder.name}, all in one app: ${await measure(embedder, () => "all")}`);
}
