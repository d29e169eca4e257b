// Looking at the page for a wait: at only the rows that matter to it, wherever that gives the same answer.
import { isObstacle } from "../../../core/locate/aim.js";
import { signsOf, subjectOf } from "../../../core/locate/signs.js";
import { Tree } from "../../../core/locate/tree.js";
import { type Eyes, isMet, type Probe, type Sighting, watch } from "../../../core/locate/watch.js";
import { countEdits } from "./rows.js";
import { type Scope, scopeOf } from "./scope.js";
import type { PageScreen } from "./walk.js";

export interface PageEyes extends Eyes {
  look(): PageScreen;
}

export class Reader {
  /** What looks are narrowed to. Nothing: the whole page. */
  scope?: Scope;
  /** The screen that the last step was aimed on, which only one of the same scope can be compared with. */
  #aimed?: { content: number; edits: number; scope?: Scope };

  /** `eyes` look through `scope`. */
  async watch(probe: Probe, eyes: PageEyes): Promise<Sighting> {
    const before = probe.last?.baseline.signs.content;
    const earlier = this.#aimed?.content === before ? this.#aimed : undefined;
    let screen: PageScreen | undefined;
    const look = (): PageScreen => {
      screen = eyes.look();
      return screen;
    };

    this.scope = scopeOf(probe);
    let sighting = await watch(probe, { ...eyes, look });
    if (screen?.sifted.length && !isFinal(sighting, probe, screen)) {
      this.scope = undefined;
      const { aim } = await watch({ ...probe, last: undefined, quietMs: 0, timeoutMs: 0 }, { ...eyes, look });
      sighting = { ...sighting, aim };
    }
    const { aim, effect } = sighting;
    const { scope } = this;
    if (probe.last && !isMet(effect) && (earlier?.scope || screen?.sifted.length)) {
      this.scope = earlier?.scope;
      const { content } = signsOf(Tree.of(eyes.look()));
      // A change to a row that was left out is a change all the same.
      sighting.signs = { ...sighting.signs, content: content + (earlier?.scope ? countEdits() - earlier.edits : 0) };
      this.scope = scope;
    }
    if (aim && !isObstacle(aim))
      this.#aimed = {
        content: aim.baseline.signs.content,
        edits: countEdits(),
        scope: screen?.sifted.length ? scope : undefined,
      };
    return sighting;
  }
}

/** A step is never given up on part of a page, and a commit's fingerprint takes in all that is around it. */
function isFinal({ aim }: Sighting, { next }: Probe, screen: PageScreen): boolean {
  if (!aim) return true;
  if (isObstacle(aim)) return false;
  const tree = Tree.of(screen);
  const subject = next?.commit && aim.fingerprint && aim.element && subjectOf(tree, aim.element);
  return !subject || !screen.sifted.some((list) => (subject as PageScreen["elements"][number]).element.contains(list));
}
