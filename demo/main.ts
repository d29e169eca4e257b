// The main job, on a real app: learn once, replay with new values, break the UI, heal, replay again.
import { createAgent, memoryStore, type RunResult } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import { modelFromKeys } from "./model.js";
import { standIn } from "./stand-in.js";
import { Wiki } from "./wiki.js";

const wiki = await Wiki.start();
const executor = playwright();
const model = modelFromKeys();
const agent = createAgent({ executor, ...(model ? { model } : { doer: standIn }), store: memoryStore() });

async function show(label: string, wanted: RunResult["mode"], title: string, text: string): Promise<void> {
  const goal = `Create a tiddler called "${title}" that says "${text}"`;
  const startedAt = performance.now();
  const result = await agent.run(goal, {
    start: wiki.url,
    verify: async () => (await wiki.textOf(title)) === text,
    async reset() {
      // An open wiki would save its state back.
      await (await executor.page()).goto("about:blank");
      await wiki.forget(title);
    },
  });
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const { status, verified, mode, modelCalls, saved, skill, error, notes } = result;
  console.log(`\n${label}: ${goal}`);
  for (const { rung, intent } of result.steps) console.log(`    ${rung.padEnd(8)}${intent}`);
  const outcome = `${status}${verified ? " and verified" : ""} in ${seconds} s with ${modelCalls} model calls`;
  console.log(`  ${outcome}${skill ? `; skill v${skill.version} is ${skill.status}` : ""}`);
  if (model && saved) console.log(`  ${saved.inputTokens + saved.outputTokens} tokens fewer than it took to learn`);
  if (!verified || mode !== wanted || skill?.status !== "active") {
    throw new Error(`The demo expected a verified run in mode "${wanted}". ${error?.message ?? ""} ${notes.join(" ")}`);
  }
}

try {
  console.log("TiddlyWiki is running, and its own API verifies each run.");
  console.log(
    model
      ? `The model is ${model.name}, and its calls are charged to the key in your environment.`
      : "A scripted stand-in plays the model. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY for a real one.",
  );
  console.log("The times for learning and healing include the gate, which resets the wiki and replays the new skill.");
  await show("1. Learn", "doer", "Shopping", "Milk and eggs");
  await show("2. Replay", "replay", "Ideas", "Teach once, replay often");
  await show("3. Replay", "replay", "Zoë & 王", "Any script, and 100% of <it> stays text");

  await wiki.put("$:/language/Buttons/Save/Hint", "Publish this note");
  console.log('\nThe UI changes: the save button is now called "Publish this note". Replay never guesses at a commit.');
  await show("4. Heal", "hybrid", "Travel", "Pack light");
  await show("5. Replay", "replay", "Reading", "One chapter a day");
} catch (error) {
  console.error(`\n${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  await agent.close();
  await wiki.stop();
}
