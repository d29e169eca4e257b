// The disturbances that put a card in front of the app: interruptions, loading, a hang and a crash.
import type { Action } from "../../core/action.js";
import { appOnScreen, isUrl } from "../../core/apps.js";
import type { Executor, Focus } from "../../core/executor.js";
import type { Screen } from "../../core/screen.js";
import type { Card, Curtain } from "./curtain.js";
import type { Disturbance } from "./disturb.js";
import { DrawnCurtain } from "./drawn-curtain.js";
import { PageCurtain } from "./page-curtain.js";
import { isAndroid, isWeb, settle } from "./platforms.js";

/** Something that comes up unasked after the first action. */
export interface Interruption {
  shape: "dialog" | "sheet" | "full" | "banner";
  /** Whether it takes all input, or only what lands on it. */
  blocks: boolean;
  title: string;
  text: string;
  /** The button that gets rid of it. */
  dismisses: string;
  /** The button that opens another screen, which has to be backed out of. */
  leadsAway: string;
  /** Back and Escape get rid of it too. */
  isCancellable?: boolean;
  /** Nothing but its looks says that it is a dialog. */
  isUnmarked?: boolean;
  /** It goes by itself after this long. */
  lastsMs?: number;
}

const NOT_RESPONDING = { shape: "dialog", blocks: true, freezes: true, title: "The app isn't responding" } as const;
export const STALLS = {
  skeleton: { shape: "skeleton", blocks: true, freezes: true, title: "Loading content..." },
  spinner: { shape: "spinner", blocks: true, freezes: true, title: "Loading..." },
  frozen: { ...NOT_RESPONDING, buttons: ["Wait"] },
} satisfies Record<string, Card>;
const HUNG: Card = { ...NOT_RESPONDING, buttons: ["Restart app", "Close app", "Wait"] };
const HOME: Card = { shape: "home", blocks: true, isUnmarked: true, title: "Home" };
/** The web waits on events and not by looking again, so there a stall is also over after a second for each look. */
const STALL = { looks: 2, ms: 2000 };

export function interrupt(executor: Executor, interruption: Interruption): Disturbance {
  const { dismisses, leadsAway, isCancellable, lastsMs, ...looks } = interruption;
  const card: Card = { ...looks, buttons: [leadsAway, dismisses] };
  const decoy: Card = { shape: "full", blocks: true, title: leadsAway, text: looks.text };
  const { curtain, hideAfter, ...rest } = withCurtain(executor);
  return {
    ...rest,
    async act(turn): Promise<void> {
      const { card: up } = curtain;
      const { action, number } = turn;
      if (up === decoy ? isBack(action) : up && isCancellable && isBack(action)) return curtain.hide();
      if (up === decoy && action.type === "open") await curtain.hide();
      if (up?.blocks && action.type === "back") return;
      const pressed = await curtain.deliver(turn);
      if (pressed) await (pressed === dismisses ? curtain.hide() : curtain.show(decoy));
      if (number !== 1) return;
      await curtain.show(card);
      if (lastsMs !== undefined) hideAfter(lastsMs, card);
    },
  };
}

export function stall(executor: Executor, card: Card): Disturbance {
  const { curtain, hideAfter, begin, members } = withCurtain(executor);
  let looks = 0;
  async function observe(focus?: Focus): Promise<Screen> {
    if (curtain.card && ++looks > STALL.looks) await curtain.hide();
    return curtain.members.observe?.(focus) ?? executor.observe(focus);
  }
  return {
    begin,
    members: { ...members, observe },
    async act(turn): Promise<void> {
      if (curtain.card && isNavigation(turn.action)) return;
      if (turn.number === 1) await curtain.prepare();
      await curtain.deliver(turn);
      if (turn.number !== 1) return;
      await curtain.show(card);
      if (isWeb(executor)) hideAfter(STALL.ms, card);
    },
  };
}

export function hang(executor: Executor): Disturbance {
  const { curtain, begin, members } = withCurtain(executor);
  let address: string | undefined;
  return {
    begin,
    members,
    async act(turn): Promise<void> {
      const { action, number, signal } = turn;
      if (number === 2) {
        address ??= addressOf(await executor.observe());
        await curtain.prepare();
        return curtain.show(HUNG);
      }
      if (action.type === "open") {
        address = action.target;
        await curtain.hide();
      }
      if (curtain.card && action.type === "back") return;
      const isHomeKey = curtain.card === HUNG && action.type === "key" && /^GoHome$/i.test(action.keys);
      const pressed = isHomeKey ? "Close app" : await curtain.deliver(turn);
      if (pressed === "Close app") await goHome(executor, curtain);
      if (pressed !== "Restart app") return;
      await curtain.hide();
      await executor.act({ type: "open", target: address ?? "" }, signal);
    },
  };
}

export function crash(executor: Executor): Disturbance {
  const { curtain, begin, members } = withCurtain(executor);
  return {
    begin,
    members,
    async act(turn): Promise<void> {
      if (turn.action.type === "open") await curtain.hide();
      await curtain.deliver(turn);
      if (turn.number === 2) await goHome(executor, curtain);
    },
  };
}

function withCurtain(
  executor: Executor,
): Pick<Disturbance, "begin" | "members"> & { curtain: Curtain; hideAfter(ms: number, card: Card): void } {
  const curtain: Curtain = isWeb(executor) ? new PageCurtain(executor) : new DrawnCurtain(executor);
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    curtain,
    members: curtain.members,
    async begin(undo): Promise<void> {
      undo.defer(() => curtain.hide());
      undo.defer(() => clearTimeout(timer));
    },
    hideAfter(ms, card): void {
      timer = setTimeout(() => curtain.card === card && curtain.hide(), ms);
    },
  };
}

/** Stops the app. A browser's home is a blank page. */
async function goHome(executor: Executor, curtain: Curtain): Promise<void> {
  await curtain.hide();
  if (isWeb(executor)) {
    await settle(executor);
    await (await executor.page()).goto("about:blank");
  } else if (isAndroid(executor)) {
    await executor.shell("am", "force-stop", addressOf(await executor.observe()));
    await executor.act({ type: "key", keys: "GoHome" });
  } else {
    await curtain.show(HOME);
  }
}

function addressOf(screen: Screen): string {
  return isUrl(screen.location) ? screen.location : (appOnScreen(screen) ?? screen.location);
}

function isBack(action: Action): boolean {
  return action.type === "back" || (action.type === "key" && /^(Escape|GoBack)$/i.test(action.keys));
}

function isNavigation({ type }: Action): boolean {
  return type === "open" || type === "back";
}
