// Finds elements of old versions of real sites in their new versions. See docs/real-apps.md.
import { parseArgs } from "node:util";
import { hintsFor } from "../../src/core/compile/targets.js";
import { controlOf } from "../../src/core/locate/ground.js";
import { likenesses, nearest, scoreOf } from "../../src/core/locate/likeness.js";
import { destinationOf, locate } from "../../src/core/locate/locate.js";
import { recognise } from "../../src/core/locate/similarity.js";
import { Tree } from "../../src/core/locate/tree.js";
import type { ScreenElement } from "../../src/core/screen.js";
import type { Target } from "../../src/core/skill.js";
import { literal } from "../../src/core/template.js";
import { type Contest, weightsFor } from "./fit.js";
import { type Pair, pairsIn } from "./pairs.js";

const FOLDS = 5;

const { positionals, values: flags } = parseArgs({ allowPositionals: true, options: { misses: { type: "boolean" } } });
if (!positionals[0]) throw new Error("Usage: tsx bench/similo/main.ts FOLDER [--misses]");
const pairs = pairsIn(positionals[0]).map((pair) => ({ ...pair, contest: contestOf(pair) }));
const sites = [...new Set(pairs.map(({ site }) => site))].sort();
console.log(`${pairs.length} pairs on ${sites.length} sites`);

let first = 0;
let alike = 0;
for (let fold = 0; fold < FOLDS; fold++) {
  const isHeldOut = ({ site }: Pair): boolean => sites.indexOf(site) % FOLDS === fold;
  const weights = weightsFor(pairs.filter((pair) => !isHeldOut(pair)).map(({ contest }) => contest));
  for (const pair of pairs.filter(isHeldOut)) {
    const score = scoreOf(pair.contest.truth, weights);
    if (pair.contest.rivals.every((rival) => scoreOf(rival, weights) < score)) {
      first++;
      continue;
    }
    const top = nearest(pair.now, targetOf(pair), {}, 2, weights).find((element) => element !== pair.truth);
    if (top && isSameAction(pair, top)) alike++;
    else miss("ranked", pair, top);
  }
}
console.log(`Top candidate right, with weights from other sites: ${share(first, pairs.length)}`);
console.log(`Counting one that a click does the same on: ${share(first + alike, pairs.length)}`);
console.log("Weights from all sites:", JSON.stringify(weightsFor(pairs.map(({ contest }) => contest))));

const picks = pairs.flatMap((pair) => {
  const pick = pickIn(pair.now, pair);
  return pick ? { pair, pick } : [];
});
const wrong = picks.filter(({ pair, pick }) => !isSameAction(pair, pick));
for (const { pair, pick } of wrong) miss("picked", pair, pick);
console.log(`Replay acts on ${share(picks.length, pairs.length)}, and declines the rest`);
console.log(`Of those, wrong: ${share(wrong.length, picks.length)}`);
console.log(`Of those, not the very element: ${picks.filter(({ pair, pick }) => pick !== pair.truth).length}`);

const strays = pairs.filter((pair) => {
  const elements = pair.now.screen.elements.filter((element) => !isSameAction(pair, element));
  const pick = pickIn(Tree.of({ ...pair.now.screen, elements }), pair);
  if (pick) miss("without it, picked", pair, pick);
  return pick;
});
console.log(`With the true element removed, replay still acts on ${share(strays.length, pairs.length)}`);

function targetOf({ then, old }: Pair): Target {
  const target = { role: old.role, name: literal(old.name) };
  return { ...target, hints: hintsFor(then, old, target) };
}

function contestOf(pair: Pair): Contest {
  const all = new Map(likenesses(pair.now, targetOf(pair), {}));
  const truth = all.get(pair.truth);
  all.delete(pair.truth);
  return { truth: truth as Contest["truth"], rivals: [...all.values()] };
}

/** What replay would act on with no model. */
function pickIn(tree: Tree, pair: Pair): ScreenElement | undefined {
  const found = locate(tree, targetOf(pair), {});
  if (found.length === 0) return recognise(tree, targetOf(pair), {}, false);
  return found.length === 1 ? found[0] : undefined;
}

/** Whether a click on the element does what a click on the true one does. */
function isSameAction({ now, truth }: Pair, element: ScreenElement): boolean {
  const [control, wanted] = [controlOf(now, element), controlOf(now, truth)];
  const isNested = now.lineage(element).includes(truth) || now.lineage(truth).includes(element);
  if (control === wanted || (isNested && element.name === truth.name)) return true;
  return destinationOf(wanted) !== undefined && destinationOf(control) === destinationOf(wanted);
}

function miss(kind: string, { site, old, truth }: Pair, pick?: ScreenElement): void {
  const [was, is, got] = [old, truth, pick].map((each) => `${each?.role} "${each?.name.slice(0, 30)}"`);
  if (flags.misses) console.log(`${site}: ${was} became ${is}; ${kind} ${got}`);
}

function share(count: number, total: number): string {
  return `${count} of ${total} (${((100 * count) / total).toFixed(1)}%)`;
}
