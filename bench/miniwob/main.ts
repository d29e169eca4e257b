// Learns MiniWoB++ task types from scripted episodes, and replays them on unseen seeds. See docs/real-apps.md.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createAgent, fileStore, memoryStore, type Params, secret } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { filesIn, listen, localPage, type Values } from "../apps/app.js";
import { standIn } from "../apps/stand-in.js";
import { tally, type Verdict, verdictOf, whyNot } from "../apps/tally.js";
import { type Episode, TASKS } from "./tasks.js";

interface Reading {
  episode?: Episode;
  goal: string;
  values: Values;
  params: Params;
}

/** How an instruction writes an empty list. */
const NOTHING = "nothing";
/** Lessons use the seeds below this one. */
const FIRST_UNSEEN_SEED = 1000;
const EPISODE_MS = 300_000;
const PASS_SHARE = 0.9;
const FILLERS: Record<string, string> = { 0: "0?", th: "(?:st|nd|rd|th)" };

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: { seeds: { type: "string", default: "20" }, keep: { type: "string" } },
});
const [folder, ...names] = positionals;
if (!folder) throw new Error("Usage: tsx bench/miniwob/main.ts FOLDER [task ...] [--seeds N] [--keep SKILLS_FOLDER]");

await using server = await listen(filesIn(join(folder, "miniwob/html")));
await using browser = await launchBrowser();
await using page = await localPage(browser);
const all: Verdict[][] = [];
for (const [name, episodes] of Object.entries(TASKS))
  if (names.length === 0 || names.includes(name)) all.push(await measure(name, episodes));
const passed = all.filter(
  (verdicts) => verdicts.filter((each) => each === "right").length >= PASS_SHARE * verdicts.length,
);
console.log(`${passed.length} of ${all.length} task types are at least 90% right. In all: ${tally(all.flat())}`);
if (all.flat().includes("silent")) process.exitCode = 1;

async function measure(name: string, episodes: Episode[]): Promise<Verdict[]> {
  const store = flags.keep ? fileStore(join(flags.keep, name)) : memoryStore();
  await using agent = createAgent({ executor: playwright({ page }), store });
  const problems = new Set<string>();
  for (const episode of episodes) {
    const [seed, { goal, values, params }] = await lessonFor(name, episode, episodes);
    const doer = standIn(page, () => episode.gestures(values, shown));
    const reset = async (): Promise<void> => void (await begin(name, seed));
    const result = await agent.run(goal, { params, doer, verify: isRewarded, reset });
    if (result.skill?.status !== "active") problems.add(`lesson: ${whyNot(result)}`);
  }

  const verdicts: Verdict[] = [];
  for (let seed = FIRST_UNSEEN_SEED; verdicts.length < Number(flags.seeds); seed++) {
    const { goal, params } = read(await begin(name, seed), episodes);
    const result = await agent.run(goal, { params });
    const verdict = verdictOf(result, await isRewarded());
    verdicts.push(verdict);
    if (verdict !== "right") problems.add(`seed ${seed}, ${verdict}: ${whyNot(result)}`);
  }
  console.log([`${name}: ${tally(verdicts)}`, ...[...problems].slice(0, 3)].join("\n    "));
  return verdicts;
}

/** The first seed whose instruction has the episode's form, no two equal values, and no list of fewer than two items. */
async function lessonFor(name: string, episode: Episode, episodes: Episode[]): Promise<[number, Reading]> {
  for (let seed = 1; seed < FIRST_UNSEEN_SEED; seed++) {
    const reading = read(await begin(name, seed), episodes);
    const values = Object.values(reading.values);
    const isTelling = new Set(values).size === values.length && (reading.values.items?.includes(", ") ?? true);
    if (reading.episode === episode && isTelling) return [seed, reading];
  }
  throw new Error(`${name} never says: ${episode.says}`);
}

/** Starts an episode, and gives its instruction. */
async function begin(name: string, seed: number): Promise<string> {
  await page.goto(`${server.url}/miniwob/${name}.html`);
  await page.evaluate(`core.EPISODE_MAX_TIME = ${EPISODE_MS}; Math.seedrandom(${seed}); core.startEpisodeReal()`);
  await page.waitForFunction("WOB_TASK_READY");
  return page.evaluate("core.getUtterance().utterance ?? core.getUtterance()");
}

function isRewarded(): Promise<boolean> {
  return page.evaluate("WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1");
}

function shown(selector: string): Promise<string> {
  const element = page.locator(selector);
  return element.inputValue().catch(() => element.innerText());
}

/** Splits an instruction into a goal and its values, as a host that passes `params` would. */
function read(instruction: string, episodes: Episode[]): Reading {
  for (const episode of episodes) {
    const source = episode.says
      .replace(/[.()]/g, "\\$&")
      .replace(/\{(\w+)\}/g, (_, slot: string) => FILLERS[slot] ?? `(?<${slot}>.+?)`);
    const match = new RegExp(`^${source}$`).exec(instruction);
    if (!match) continue;
    const values = { ...match.groups };
    const params: Params = { ...values };
    if (values.password) params.password = secret(values.password);
    if (values.items) params.items = values.items === NOTHING ? [] : values.items.split(", ");
    return { episode, goal: episode.says.replace(/\{(0|th)\}/g, ""), values, params };
  }
  return { goal: instruction, values: {}, params: {} };
}
