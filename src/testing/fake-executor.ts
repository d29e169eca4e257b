// An app that lives in memory: its screen is a function of its state.
import type { Action, Where } from "../core/action.js";
import { isUrl, resolve } from "../core/apps.js";
import { Missed, Unsupported } from "../core/errors.js";
import type { Executor, Write } from "../core/executor.js";
import { elementAt } from "../core/locate/ground.js";
import { modalOver } from "../core/locate/locate.js";
import { Tree } from "../core/locate/tree.js";
import { type Probe, type Sighting, watch } from "../core/locate/watch.js";
import type { Screen } from "../core/screen.js";
import { LINE_HEIGHT, layOut, type Placed, WIDTH } from "./fake-screen.js";
import { type Content, type Form, type Handler, type Widget, widgets } from "./widgets.js";

export interface FakeApp<State> {
  /** Plain data. The app works on a copy, and `reset` brings it back. */
  state: State;
  /** Called for every look. Handlers change `state`. */
  screen(state: State, ui: typeof widgets): Content[];
  /** Called when an address is opened, as a run's `start` is. */
  onOpen?(state: State, address: string): unknown;
  /** Where the app is until something is opened. Default: `https://app.test/`. */
  location?: string;
  /** Offer only `platform`, `observe` and `act`, so that the core polls and waits in real time. Default: `false`. */
  polled?: boolean;
}

export interface FakeExecutor<State> extends Executor {
  readonly state: State;
  /** Every action that it got, with the name of the element that it was aimed at. `reset` keeps these. */
  readonly actions: (Action & { on?: string })[];
  /** Brings the first state back. Pass it as a run's `reset`. */
  reset(): Promise<void>;
}

const MIN_HEIGHT = 600;

/** An executor for unit tests. It throws on any action that the app has no answer to. */
export function fakeExecutor<State>(app: FakeApp<State>): FakeExecutor<State> {
  const actions: FakeExecutor<State>["actions"] = [];
  let state = structuredClone(app.state);
  let location = app.location ?? "https://app.test/";
  let form: Form = {};
  let focus: string | undefined;
  let writes: Write[] = [];
  let shown: Placed[] = [];
  let looks = 0;

  function draw(tag: string): Placed[] {
    const placed = layOut(app.screen(state, widgets), tag, form, focus);
    const fields = placed.filter(({ widget }) => widget.value !== undefined);
    form = Object.fromEntries(fields.map(({ element: { name }, widget }) => [name, form[name] ?? widget.value ?? ""]));
    return placed;
  }

  function screenOf(placed: Placed[]): Screen {
    const size = { width: WIDTH, height: Math.max(MIN_HEIGHT, placed.length * LINE_HEIGHT) };
    const elements = placed.map(({ element }) => element);
    return { location, size, elements, ...(!isUrl(location) && { app: location }) };
  }

  function look(): Screen {
    shown = draw(`e${++looks}`);
    return screenOf(shown);
  }

  function find(at: Where): Widget {
    const tree = Tree.of(screenOf(shown));
    const element = "ref" in at ? tree.get(at.ref) : elementAt(tree, at);
    const found = shown.find((each) => each.element === element);
    if (!found) throw new Missed(`The fake app has nothing at ${JSON.stringify(at)}. Refs last until the next look.`);
    if (modalOver(tree, element)) throw new Missed(`A dialog covers "${found.element.name}".`);
    return found.widget;
  }

  function press(handler: Handler): unknown {
    return handler(form, ({ url = "/api", ...write } = {}) => {
      const base = isUrl(location) ? location : "https://app.test/";
      writes.push({ method: "POST", status: 200, ...write, url: resolve(url, base) });
    });
  }

  function perform(action: Action, widget: Widget | undefined): unknown {
    const { name = "", value, options, checked, onPress, onCheck } = widget ?? {};
    const isField = value !== undefined;
    const isTextField = isField && !options;
    if (widget?.disabled) return undefined;
    if (action.type === "open") {
      [location, form, focus] = [action.target, {}, undefined];
      return app.onOpen?.(state, action.target);
    }
    if (action.type === "scroll" || action.type === "hover") return undefined;
    if (isField) focus = name;
    if (action.type === "click" && isField) return undefined;
    if (action.type === "click" && onCheck) return onCheck(!checked);
    if (action.type === "check" && onCheck) return action.checked === checked || onCheck(action.checked);
    if (onPress && (action.type === "click" || (action.type === "key" && action.keys === "Enter")))
      return press(onPress);

    if (action.type === "fill" && isTextField) form[name] = action.text;
    else if (action.type === "type" && isTextField) form[name] += action.text;
    else if (action.type === "select" && options?.includes(action.option)) form[name] = action.option;
    else throw new Unsupported(`The fake app has no answer to ${action.type}${widget ? ` on "${name}"` : ""}.`);
    return undefined;
  }

  async function act(action: Action): Promise<void> {
    writes = [];
    const entry: (typeof actions)[number] = { ...action };
    actions.push(entry);
    const focused = shown.find(({ element }) => element.value !== undefined && element.name === focus)?.widget;
    const isKeyed = action.type === "type" || action.type === "key";
    const widget = "at" in action && action.at ? find(action.at) : isKeyed ? focused : undefined;
    if (widget) entry.on = widget.name;
    await perform(action, widget);
    // Fields that have left the screen lose their text, whether or not anyone looks.
    draw("");
  }

  /** Nothing changes between actions, so one look is all the waiting there is to do. */
  function watchOnce(probe: Probe): Promise<Sighting> {
    return watch(
      { ...probe, calm: "requests", quietMs: 0, timeoutMs: 0 },
      {
        look,
        isPending: () => false,
        isBusy: () => false,
        reach: (element, _step, tree) => !modalOver(tree, element),
        change: async () => {},
      },
    );
  }

  return {
    platform: "fake",
    observe: async () => look(),
    act,
    ...(!app.polled && { watch: watchOnce, writes: () => writes }),
    actions,
    get state(): State {
      return state;
    },
    async reset(): Promise<void> {
      [state, form, focus] = [structuredClone(app.state), {}, undefined];
    },
  };
}
