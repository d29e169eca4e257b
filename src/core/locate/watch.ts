// Waiting for one step's effect and the next step's target together. On the web this loop runs inside the page, which
// is why a step costs one round trip; elsewhere the core runs it over `observe`.
import type { Values } from "../params.js";
import type { Screen, ScreenElement } from "../screen.js";
import type { Condition, Step, Target } from "../skill.js";
import { targetOf } from "../step.js";
import { type Aim, aimAt, isObstacle, type Obstacle } from "./aim.js";
import { type Baseline, type Effect, effectOf, type Scene } from "./conditions.js";
import { pageControl } from "./pager.js";
import { middleRow, namedRow, peersOf } from "./rows.js";
import { type Signs, signsOf } from "./signs.js";
import { Tree } from "./tree.js";

/** What to wait for. Plain data. */
export interface Probe {
  values: Values;
  /** The effect of the action just performed. */
  last?: { conditions: Condition[]; baseline: Baseline; own?: Target };
  /** The step to aim next. */
  next?: Step;
  /** Only look: do not get the target ready for input. */
  handsOff?: boolean;
  /** Debounces and animations may be cut short, and not waited out. */
  mayHurry?: boolean;
  /** Which of the app's own work must end first: its requests, also the timers that typing started, or all timers. */
  calm: "requests" | "typing" | "all";
  /** Give up once nothing has happened for this long. */
  quietMs: number;
  /** Give up after this long, however busy the app is. */
  timeoutMs: number;
}

/** How the screen stood when the wait ended. Plain data. */
export interface Sighting {
  location: string;
  app?: string;
  signs: Signs;
  effect?: Effect;
  aim?: Aim | Obstacle;
  /** The app was still at work when time ran out. */
  timedOut: boolean;
}

/** What the loop needs from a platform. */
export interface Eyes {
  look(): Screen | Promise<Screen>;
  /** Whether work is under way that must end before the screen is worth looking at. */
  isPending(calm: Probe["calm"]): boolean;
  /** Whether anything at all is under way that may yet change the screen. */
  isBusy(): boolean;
  /** Gets an element ready for a step's input. False if something is in the way. */
  reach(element: ScreenElement, step: Step, tree: Tree): boolean;
  /** Whether the row's list may show other rows when it is scrolled. */
  scrolls?(row: ScreenElement): boolean;
  /** Has the row's list load the rows that scrolling would add. Nothing if it has them all. */
  loadRest?(row: ScreenElement): Promise<void> | undefined;
  /** Resolves when something may have changed, and after `ms` at the latest. */
  change(ms: number): Promise<void>;
}

/** How long a screen must stay the same to count as settled, where all work has to end. */
const STEADY_MS = 25;
/** How long a spinner that the last action put up keeps an otherwise ready screen waiting. */
const SPINNER_MS = 3000;

export async function watch(probe: Probe, eyes: Eyes): Promise<Sighting> {
  const { values, last, next, calm, quietMs, timeoutMs } = probe;
  const startedAt = performance.now();
  let activeAt = startedAt;
  let changedAt = startedAt;
  let shape: number | undefined;
  let effect: Effect | undefined;

  for (;;) {
    const elapsedMs = performance.now() - startedAt;
    const timedOut = elapsedMs >= timeoutMs;
    if (!timedOut && eyes.isPending(calm)) {
      await eyes.change(quietMs);
      activeAt = performance.now();
      continue;
    }

    const screen = await eyes.look();
    const scene = sceneOf(screen, values);
    const { signs } = scene;
    // An effect that has shown stays shown, though its toast may fade while the next target loads.
    if (last && !isMet(effect)) effect = effectOf(last.conditions, last.baseline, { ...scene, own: last.own });
    const hasEffect = !last || last.conditions.length === 0 || isMet(effect);

    const isSpinning = signs.spinners > (last?.baseline.signs.spinners ?? 0);
    if (signs.shape !== shape || isSpinning || eyes.isBusy()) activeAt = performance.now();
    const isSteady = calm !== "all" || (signs.shape === shape && performance.now() - changedAt >= STEADY_MS);
    if (signs.shape !== shape) changedAt = performance.now();
    shape = signs.shape;

    const quietForMs = performance.now() - activeAt;
    const isOver = timedOut || (quietForMs >= quietMs && isSteady);
    const isLoading = last !== undefined && isSpinning && (calm === "all" || elapsedMs < SPINNER_MS);
    const isSettled = hasEffect && isSteady && !isLoading;
    if (isSettled || isOver) {
      const aim = next && hasEffect ? await takeAim(next, scene, probe, eyes) : undefined;
      if (aim === "stale") {
        // Once is enough, and a list that is drawn anew on every scroll would never be done.
        eyes = { ...eyes, loadRest: undefined };
        continue;
      }
      if (isOver || !aim || !isObstacle(aim)) {
        return { location: screen.location, app: screen.app, signs, effect, aim, timedOut };
      }
    }
    await eyes.change(isSteady ? Math.max(1, quietMs - quietForMs) : STEADY_MS);
  }
}

export function sceneOf(screen: Screen, values: Values): Scene {
  const tree = Tree.of(screen);
  return { tree, signs: signsOf(tree), values };
}

export function isMet(effect: Effect | undefined): boolean {
  return effect?.holds === true && effect.isNew;
}

/** "stale": the list has had to be scrolled, so it is time for another look. */
async function takeAim(step: Step, scene: Scene, { handsOff }: Probe, eyes: Eyes): Promise<Aim | Obstacle | "stale"> {
  const aim = aimAt(step, scene);
  const target = targetOf(step);
  if (isObstacle(aim)) {
    const peer = aim.obstacle === "not_found" && target && peersOf(scene.tree, target, scene.values).at(-1);
    return (peer && !eyes.scrolls?.(peer) && eyes.loadRest?.(peer)?.then(() => "stale" as const)) || aim;
  }
  if (!aim.element) return aim;
  const row = namedRow(scene.tree, aim.element, target);
  const readRow = step.type === "read" && step.kind && !step.onePage ? middleRow(scene.tree, aim.element) : undefined;
  const listed = readRow ?? row;
  const scrolls = listed && eyes.scrolls?.(listed);
  const loading = listed && !scrolls && eyes.loadRest?.(listed);
  if (loading) return loading.then(() => "stale");
  if (scrolls && readRow) aim.readsPart = true;
  if (row && (readRow ? eyes.scrolls?.(row) : scrolls)) aim.listGoesOn = "scrolls";
  else if (row && (pageControl(scene.tree, row, "next") ?? pageControl(scene.tree, row, "previous")))
    aim.listGoesOn = "pages";
  if (aim.isDone || step.type === "read" || handsOff) return aim;
  return eyes.reach(aim.element, step, scene.tree) ? aim : { obstacle: "blocked" };
}
