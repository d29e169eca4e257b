// tsx bench/perturb.ts [web|android] [folder] [--arm recovery|script|off]... [--task ID]... [--profile NAME]... [--seed N]...
// Skills are learned once, and then replayed under every profile with no model and no verifier. Given the same folder
// again, it carries on where it stopped.
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fileStore } from "preact-sdk";
import {
  type Arm,
  agentArm,
  type Batch,
  type ProfileName,
  profiles,
  runBatch,
  type Sandbox,
  type Score,
  type Summary,
} from "preact-sdk/eval";
import { launchBrowser } from "preact-sdk/playwright";
import { phoneSandbox, type WebSandbox, webSandbox } from "./perturb/sandboxes.js";
import { runScript } from "./perturb/script.js";
import { UNSEEN } from "./perturb/unseen.js";

const WORKERS = 4;
/** Longer than anything that goes away by itself. */
const SCRIPT_TIMEOUT_MS = 10_000;
const MAX_POINTS_LOST = 3;
const CONSENT = "bottom_sheet_consent";

const { values: chosen, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    arm: { type: "string", multiple: true, default: ["recovery", "script", "off"] },
    profile: { type: "string", multiple: true, default: ["clean", ...Object.keys(profiles), "unseen"] },
    task: { type: "string", multiple: true },
    seed: { type: "string", multiple: true, default: ["1", "2", "3"] },
  },
});
const [platform = "web", given] = positionals;
if (platform !== "web" && platform !== "android") throw new Error(`Choose web or android, not "${platform}".`);
const root = given ?? (await mkdtemp(join(tmpdir(), "preact-sdk-perturb-")));
const store = fileStore(join(root, "skills"));
const withLeave = { store, confirm: (): boolean => true };

const script: Arm<WebSandbox> = ({ task, sandbox: { page }, perturb }) => {
  page.setDefaultTimeout(SCRIPT_TIMEOUT_MS);
  return runScript(task, page, perturb);
};

function expect(isMet: boolean, line: string): void {
  console.log(`${line}${isMet ? "" : "  (missed)"}`);
  if (!isMet) process.exitCode = 1;
}

function figure({ right, runs, wrong }: Score): string {
  return `${right} of ${runs} (${((100 * right) / runs).toFixed(1)}%), ${wrong} wrong`;
}

function print(title: string, { arms }: Summary): void {
  console.log(`\n${title}`);
  for (const [arm, { clean, perturbed, byProfile }] of Object.entries(arms)) {
    console.log(`  ${arm}: ${figure(perturbed)}${clean.runs > 0 ? `; clean: ${figure(clean)}` : ""}`);
    for (const [profile, score] of Object.entries(byProfile))
      if (score.right < score.runs) console.log(`    ${profile}: ${figure(score)}`);
  }
}

async function measure<Box extends Sandbox>(sandbox: () => Promise<Box>, others: Batch<Box>["arms"]): Promise<void> {
  const batch = (name: string, more: Omit<Batch<Box>, "folder" | "sandbox">): Promise<Summary> =>
    runBatch({ folder: join(root, name), sandbox, workers: WORKERS, tasks: chosen.task, ...more });
  const teach = agentArm<Box>(({ task }) => ({ store, learn: true, doer: task.doer }));
  await batch("teach", { arms: { teach }, profiles: ["clean"], tasks: undefined, workers: 1 });

  const all = { recovery: agentArm<Box>(withLeave), ...others, off: agentArm<Box>({ ...withLeave, recovery: false }) };
  const arms = Object.fromEntries(Object.entries(all).filter(([name]) => chosen.arm.includes(name)));
  const named = chosen.profile.filter((name) => name !== "unseen") as ProfileName[];
  const runs: Summary["runs"] = [];
  if (named.length > 0) {
    const summary = await batch("profiles", { arms, profiles: named, seeds: chosen.seed.map(Number) });
    print("The profiles", summary);
    runs.push(...summary.runs);
    const { clean, perturbed } = summary.arms.recovery ?? {};
    if (clean?.runs && perturbed?.runs) {
      const lost = 100 * (clean.right / clean.runs - perturbed.right / perturbed.runs);
      expect(clean.right === clean.runs && lost <= MAX_POINTS_LOST, `Points lost with recovery: ${lost.toFixed(1)}`);
    }
  }
  if (arms.recovery && named.includes(CONSENT)) {
    const { runs: tried } = await batch("consent", {
      arms: { recovery: agentArm<Box>({ store }) },
      profiles: [CONSENT],
    });
    const { length } = tried.filter(({ error }) => error?.message.includes('closes only by "Accept"'));
    expect(length === tried.length, `Stopped at the consent sheet without leave: ${length} of ${tried.length}`);
    runs.push(...tried);
  }
  if (chosen.profile.includes("unseen")) {
    const summary = await batch("unseen", { arms, profiles: UNSEEN });
    print("Interruptions that the rules were not written against", summary);
    runs.push(...summary.runs);
  }

  const ours = runs.filter(({ arm }) => !(arm in others));
  const wrong = ours.filter(({ outcome }) => outcome === "wrong").length;
  const calls = ours.reduce((sum, { modelCalls }) => sum + modelCalls, 0);
  expect(
    wrong + calls === 0,
    `\nOf ${ours.length} replays: ${wrong} silently wrong or sent twice, ${calls} model calls`,
  );
  console.log(`Each run's files are in ${root}`);
}

if (platform === "android") {
  await measure(phoneSandbox, {});
} else {
  await using browser = await launchBrowser();
  await measure(() => webSandbox(browser), { script });
}
