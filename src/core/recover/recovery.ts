// Getting back to the task, for replay and the doer alike: one diagnosis and one remedy at a time. No remedy presses
// anything of the task's own, so none can repeat a commit.
import type { Action } from "../action.js";
import { PreactError } from "../errors.js";
import { type WayOut, wayOut } from "../locate/dismiss.js";
import { titleOf } from "../locate/labels.js";
import type { Tree } from "../locate/tree.js";
import { isUnsent } from "../replay/perform.js";
import { anyChangeFrom } from "../replay/probes.js";
import type { Diagnosis, Remedy } from "../result.js";
import type { Attempt } from "../run/attempt.js";
import type { ScreenElement } from "../screen.js";
import { askWayOut } from "./advice.js";
import { hasTextField, isSystemDialog, type Trouble, troubleOn, wordsOn } from "./trouble.js";

/** What the run is in the middle of. */
export interface Situation {
  intent: string;
  /** What it wants to reach, if that is on the screen. */
  element?: ScreenElement;
  /** "own": part of the task, and left alone. "doubtful": declined once, and the task's own if it comes back. */
  kindOf(overlay: ScreenElement): "foreign" | "doubtful" | "own";
  /** Starts the app afresh. Absent where the task's place could not be found again. */
  reopen?(): Promise<unknown>;
}

/** Who found the remedy. Nothing if there was no trouble, or nothing is left to try. */
export type Mended = "rule" | "model" | undefined;

type Case = Pick<Diagnosis, "intent" | "trouble" | "seen">;

/** How often one remedy is tried for one trouble at one step. */
const MAX_TRIES: Record<Remedy["remedy"], number> = {
  wait: 2,
  dismiss: 3,
  escape: 1,
  retry: 2,
  backtrack: 2,
  reopen: 3,
  stop: 1,
};
/** However many different troubles there are. */
const MAX_REMEDIES_A_STEP = 12;
const WAIT_MS = 2000;
const MAX_SEEN_LENGTH = 120;

export class Recovery {
  readonly #attempt: Attempt;
  readonly #tries = new Map<string, number>();
  /** What the host has agreed to, so that a press that goes astray does not ask it again. */
  readonly #agreed = new Set<string>();

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  troubleOn(tree: Tree, element?: ScreenElement): Trouble | undefined {
    const { home, options } = this.#attempt.run;
    return troubleOn(tree, element, [home, ...(options.allow ?? [])]);
  }

  /** Applies the next remedy for what is wrong with the screen. Look again before going on. */
  async mend(tree: Tree, situation: Situation): Promise<Mended> {
    const { run } = this.#attempt;
    const trouble = run.settings.recovery ? this.troubleOn(tree, situation.element) : undefined;
    if (!trouble) return undefined;
    const seen =
      "overlay" in trouble
        ? titleOf(tree, trouble.overlay) || wordsOn(tree, trouble.overlay)
        : (tree.screen.app ?? tree.screen.location);
    const found = { intent: situation.intent, trouble: trouble.is, seen };
    if (trouble.is === "interruption") return this.#dismiss(tree, trouble.overlay, situation, found);

    if (trouble.is !== "off_task" && this.mayTry(found, "wait")) await this.#waitOut(tree, trouble.overlay);
    else if (trouble.is !== "loading" && situation.reopen && this.mayTry(found, "reopen")) await situation.reopen();
    else return undefined;
    return "rule";
  }

  /** Counts a try of the remedy and puts it on record, unless it is used up or recovery is off. */
  mayTry(found: Case, remedy: Remedy["remedy"], { button, by = "rule" }: Partial<Remedy & Diagnosis> = {}): boolean {
    const { run, isRehearsal } = this.#attempt;
    const count = this.#count(found, remedy) + 1;
    const step = this.#key({ intent: found.intent }, "all");
    const inAll = (this.#tries.get(step) ?? 0) + 1;
    if (!run.settings.recovery || count > MAX_TRIES[remedy] || inAll > MAX_REMEDIES_A_STEP) return false;
    this.#tries.set(this.#key(found, remedy), count).set(step, inAll);
    if (isRehearsal) return true;
    const [intent, { trouble }] = [run.vault.mask(found.intent), found];
    run.emit("diagnosis", { intent, trouble, seen: run.vault.mask(found.seen).slice(0, MAX_SEEN_LENGTH), by });
    run.emit("recovery", { intent, trouble, remedy, count, ...(button && { button: run.vault.mask(button) }) });
    return true;
  }

  async #dismiss(tree: Tree, overlay: ScreenElement, situation: Situation, found: Case): Promise<Mended> {
    const { run, isRehearsal } = this.#attempt;
    const kind = situation.kindOf(overlay);
    const exit = wayOut(tree, overlay);
    const hasTried = this.#count(found, "dismiss") + this.#count(found, "escape") > 0;
    if (kind === "own" || (kind === "doubtful" && (exit?.accepts || this.#count(found, "dismiss") > 0)))
      return undefined;
    if (exit) return this.#takeExit(tree, overlay, exit, found, "rule");
    if (hasTextField(tree, overlay)) return undefined;

    // Backing out agrees to nothing, in any language. Past a banner, though, it would reach the app.
    if (overlay.modal !== false && !hasTried && this.mayTry(found, "escape")) {
      await this.#perform(
        tree,
        run.surface.platform === "android" ? { type: "back" } : { type: "key", keys: "Escape" },
      );
      return "rule";
    }
    // The gate proves that a skill needs no model.
    const key = this.#key(found, "ask");
    if (isRehearsal || !run.settings.heal || this.#tries.has(key)) return undefined;
    this.#tries.set(key, 1);
    const advised = await askWayOut(run, tree, overlay, situation.intent);
    return advised && this.#takeExit(tree, overlay, advised, found, "model");
  }

  async #takeExit(
    tree: Tree,
    overlay: ScreenElement,
    { button, accepts }: WayOut,
    found: Case,
    by: Diagnosis["by"],
  ): Promise<Mended> {
    const { run } = this.#attempt;
    const reason = run.vault.mask(`The dialog "${found.seen}" closes only by "${button.name}".`);
    // Leave is for these very words: another dialog may have the same title and button.
    const key = this.#key(found, `${wordsOn(tree, overlay)}\n${button.name}`);
    if (accepts && !this.#agreed.has(key)) {
      if (!(await run.confirm(reason))) {
        const advice = "To agree to it, give the agent a confirm function that returns true.";
        this.mayTry(found, "stop", { button: button.name, by });
        throw new PreactError("blocked", `${reason} ${advice}`);
      }
      this.#agreed.add(key);
    }
    if (!this.mayTry(found, "dismiss", { button: button.name, by })) return undefined;
    await this.#perform(tree, { type: "click", at: { ref: button.ref } }, button);
    return by;
  }

  async #waitOut(tree: Tree, overlay: ScreenElement): Promise<void> {
    // Android's card stays up until it is answered, even once the app has caught up.
    const button = tree.subtree(overlay).find(({ role, name }) => role === "button" && /^wait$/i.test(name));
    if (button) await this.#perform(tree, { type: "click", at: { ref: button.ref } }, button, WAIT_MS);
    else await this.#awaitChange(tree, WAIT_MS);
  }

  async #perform(tree: Tree, action: Action, element?: ScreenElement, waitMs?: number): Promise<void> {
    const { run } = this.#attempt;
    if (!isSystemDialog(tree.screen)) run.checkBounds(action, element);
    try {
      await run.surface.aside(() => run.perform(action, element));
    } catch (error) {
      if (!isUnsent(error)) throw error;
    }
    await this.#awaitChange(tree, waitMs);
  }

  async #awaitChange({ screen }: Tree, quietMs: number | undefined): Promise<void> {
    const { run, values } = this.#attempt;
    const last = anyChangeFrom(screen);
    await run.surface.watch({ values, last, calm: "requests", quietMs });
  }

  #count(found: Case, remedy: Remedy["remedy"]): number {
    return this.#tries.get(this.#key(found, remedy)) ?? 0;
  }

  /** Blind to digits, so that a countdown does not make each look a new trouble. */
  #key({ intent, trouble, seen = "" }: Partial<Case>, what: string): string {
    const commits = this.#attempt.steps.filter(({ commit }) => commit).length;
    return JSON.stringify([commits, intent, trouble, seen.replace(/\d+/g, ""), what]);
  }
}
