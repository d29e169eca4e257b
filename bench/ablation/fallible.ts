// Scripted stand-ins for a model that errs. A key fixes every fault.
import { type Action, type Compiler, type Doer, defaultCompiler, type Session } from "preact-sdk";
import { seededRandom } from "../../src/eval/statistics/random.js";

/** PreAct's agent failed 27% of its AndroidWorld tasks, and its gate refused 35% of what its model compiled. */
const FAILING = 0.27;
const LOSSY = 0.35;
const WANDERING = 0.3;
const FAULTS = ["gives up", "stops short", "wrong row"] as const;

class StoppedShort extends Error {}

/** Some attempts go wrong at one of their first three actions, and some take a detour or mistype and correct it. */
export function fallible(doer: Doer, key: unknown): Doer {
  const random = seededRandom(["doer", key]);
  return {
    async run(session: Session): Promise<void> {
      const fault = random() < FAILING ? FAULTS[Math.floor(random() * FAULTS.length)] : undefined;
      let untilFault = Math.floor(random() * 3);
      let isSloppy = random() < WANDERING;

      async function act(action: Action): Promise<unknown> {
        if (fault === "wrong row") return session.act(await onTheNextRow(session, action));
        if (fault && untilFault-- === 0) throw fault === "gives up" ? new Error("It gave up.") : new StoppedShort();
        if (!isSloppy || action.type !== "fill") return session.act(action);
        isSloppy = false;
        return session.act({ ...action, text: action.text.slice(0, -1) });
      }

      if (isSloppy) await wander(session);
      const { observe, report } = session;
      const hands = { act, observe: observe.bind(session), report: report.bind(session) };
      try {
        await doer.run(hands as Session);
      } catch (error) {
        if (!(error instanceof StoppedShort)) throw error;
      }
    },
  };
}

/** Opens the menu of the row below the right one, flags that invoice, and calls it done. */
async function onTheNextRow(session: Session, action: Action): Promise<Action> {
  if (action.type !== "click" || !("ref" in action.at)) return action;
  const { ref } = action.at;
  const menus = (await session.observe()).elements.filter(({ name }) => name === "Actions");
  const index = menus.findIndex((menu) => menu.ref === ref);
  if (index < 0) return action;
  await session.act({ type: "click", at: { ref: menus[(index + 1) % menus.length]?.ref ?? ref } });
  await press(session, "menuitem", "Flag");
  throw new StoppedShort();
}

async function wander(session: Session): Promise<void> {
  await press(session, "link", "Settings");
  await press(session, "link", "Invoices");
}

async function press(session: Session, role: string, name: string): Promise<void> {
  const element = (await session.observe()).elements.find((each) => each.role === role && each.name === name);
  session.report({ modelCalls: 1 });
  if (element) await session.act({ type: "click", at: { ref: element.ref } });
}

/** Some programs lose their last step, as those that PreAct's model wrote lost steps. */
export function lossyCompiler(key: unknown): Compiler {
  const random = seededRandom(["compiler", key]);
  return {
    async compile(recording) {
      const program = await defaultCompiler.compile(recording);
      return random() < LOSSY ? { ...program, steps: program.steps.slice(0, -1) } : program;
    },
  };
}
