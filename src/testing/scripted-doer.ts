// A scripted stand-in for a model. It works on any executor, by the names that a person would read.
import type { Doer, Session } from "../core/doer.js";
import { PreactError } from "../core/errors.js";
import { columnOf, nameOf } from "../core/locate/labels.js";
import { modalOver } from "../core/locate/locate.js";
import { CONTROLS, RECORDS } from "../core/locate/roles.js";
import { Tree } from "../core/locate/tree.js";
import type { Screen, ScreenElement } from "../core/screen.js";

/** An element's name, or more about it: `in` is a text of its row, and `column` the header above it. */
export type Sought = string | { name?: string; role?: string; in?: string; column?: string };

/** Each looks at the screen afresh, and throws unless exactly one element fits. */
export interface Hands {
  click(sought: Sought): Promise<void>;
  fill(sought: Sought, text: string): Promise<void>;
  select(sought: Sought, option: string): Promise<void>;
  check(sought: Sought, checked?: boolean): Promise<void>;
  read(sought: Sought, as: string): Promise<string>;
}

/** What the doer does when it is called. Any other action goes through `session.act`. */
export type DoerScript = (hands: Hands, session: Session) => unknown;

export interface ScriptedDoer extends Doer {
  /** Each time that it was called: what it was told, and the screens that its hands looked at. */
  readonly calls: (Pick<Session, "goal" | "reason" | "done"> & { screens: Screen[] })[];
}

/** A doer that follows one script for each time that it is called, and gives up when they run out. */
export function scriptedDoer(...scripts: DoerScript[]): ScriptedDoer {
  const calls: ScriptedDoer["calls"] = [];
  return {
    calls,
    async run(session: Session): Promise<void> {
      const { goal, reason, done } = session;
      const script = scripts[calls.length];
      const screens: Screen[] = [];
      calls.push({ goal, reason, done, screens });
      if (!script) {
        const why = reason ?? "No skill was recalled.";
        throw new PreactError("doer_failed", `The scripted doer has no script for call ${calls.length}. ${why}`);
      }
      await script(handsFor(session, screens), session);
    },
  };
}

function handsFor(session: Session, screens: Screen[]): Hands {
  async function at(sought: Sought): Promise<{ ref: string }> {
    const screen = await session.observe();
    screens.push(screen);
    return { ref: findOne(screen, sought).ref };
  }
  return {
    click: async (sought) => void (await session.act({ type: "click", at: await at(sought) })),
    fill: async (sought, text) => void (await session.act({ type: "fill", at: await at(sought), text })),
    select: async (sought, option) => void (await session.act({ type: "select", at: await at(sought), option })),
    check: async (sought, checked = true) => void (await session.act({ type: "check", at: await at(sought), checked })),
    read: async (sought, as) => String(await session.act({ type: "read", at: await at(sought), as })),
  };
}

/** The one element that fits and is not behind a dialog. A control comes before a text of the same name. */
export function findOne(screen: Screen, sought: Sought): ScreenElement {
  const tree = Tree.of(screen);
  const wanted: Exclude<Sought, string> = typeof sought === "string" ? { name: sought } : sought;
  const { name, role, in: key, column } = wanted;
  const isInRecord = (element: ScreenElement): boolean => {
    const record = tree.closest(element, RECORDS);
    return record !== undefined && tree.subtree(record).some((each) => each.name === key);
  };
  const fitting = screen.elements.filter(
    (element) =>
      (name === undefined || nameOf(tree, element) === name) &&
      (role === undefined || element.role === role) &&
      (column === undefined || columnOf(tree, element) === column) &&
      (key === undefined || isInRecord(element)) &&
      !modalOver(tree, element),
  );
  const controls = fitting.filter((element) => CONTROLS.has(element.role));
  const found = controls.length > 0 ? controls : fitting;
  if (found[0] && found.length === 1) return found[0];
  const names = [...new Set(screen.elements.map((element) => element.name).filter(Boolean))];
  throw new PreactError(
    "doer_failed",
    `${found.length} elements fit ${JSON.stringify(sought)}, and the script needs one. On the screen: ${names.join(", ")}.`,
  );
}
