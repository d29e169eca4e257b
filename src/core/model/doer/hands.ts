// From a model's gestures to the session's actions.
import type { Action, Where } from "../../action.js";
import type { Session } from "../../doer.js";
import { PreactError } from "../../errors.js";
import { counterpart, elementAt } from "../../locate/ground.js";
import { modalOver } from "../../locate/locate.js";
import { TEXT_FIELDS } from "../../locate/roles.js";
import { Tree } from "../../locate/tree.js";
import type { Point, ScreenElement } from "../../screen.js";
import { sleep } from "../../time.js";
import { CURSOR, type Gesture, type Size } from "../conversation.js";
import { chordOf, modifiersOf } from "../keys.js";
import { type Listing, listOptions } from "./listing.js";

/** A wheel's effect arrives after the input does. */
const SCROLL_MS = 150;

/** What the model was last shown, and so what its gestures refer to. */
export interface View {
  tree: Tree;
  frame: Size;
  /** Absent if it was shown a picture. */
  listing?: Listing;
}

export type Motion = Exclude<Gesture, { type: "function" | "answer" | "finish" | "impossible" }>;

export class Hands {
  /** The screen as the last action left it. */
  tree!: Tree;
  readonly #session: Session;
  #cursor?: Point;
  #pressedAt?: Point;
  readonly #held = new Set<string>();
  /** Whether the last action was a keystroke in the field that has the focus now. */
  #isEditing = false;

  constructor(session: Session) {
    this.#session = session;
  }

  async look(): Promise<Tree> {
    this.tree = Tree.of(await this.#session.observe());
    return this.tree;
  }

  /** Gives anything that the model should be told. */
  async make(motion: Motion, view: View): Promise<string | undefined> {
    switch (motion.type) {
      case "malformed":
        throw invalid(motion.problem);
      case "cursor":
        return this.#cursor ? `X=${this.#cursor.x},Y=${this.#cursor.y}` : "The pointer has not moved yet.";
      case "hold":
        if (!modifiersOf(motion.key).modifiers)
          return motion.down ? this.make({ type: "key", keys: motion.key }, view) : undefined;
        this.#held[motion.down ? "add" : "delete"](motion.key);
        return undefined;
      case "mouse":
        return this.#mouse(motion.down, this.#point(motion.at), view);
      case "hover":
        if (!this.#pressedAt) return this.#act(motion, view);
        this.#point(motion.at);
        return undefined;
      default:
        return this.#act(motion, view);
    }
  }

  /** Executors take whole gestures, so a press is sent with its release, as a click or a drag. */
  async #mouse(down: boolean, to: Point, view: View): Promise<string | undefined> {
    const at = this.#pressedAt;
    this.#pressedAt = down ? to : undefined;
    if (down) return "The press will be sent when you release the button.";
    if (!at) throw invalid("The button is not down.");
    return this.#act(at.x === to.x && at.y === to.y ? { type: "click", at } : { type: "drag", at, to }, view);
  }

  async #act(asked: Action, view: View): Promise<string | undefined> {
    const aimed = { ...asked };
    if ("at" in aimed && aimed.at) aimed.at = this.#place(aimed.at, view);
    if (aimed.type === "drag") aimed.to = this.#place(aimed.to, view);
    const action = this.#adapt(aimed, view);
    const before = this.tree;
    const field = fieldInFocus(before);

    const result = await this.#session.act(action);
    if (action.type === "scroll") await sleep(SCROLL_MS, this.#session.signal);
    const after = await this.look();
    const isKeyed = ["type", "fill", "key"].includes(action.type);
    this.#isEditing = isKeyed && field !== undefined && counterpart(before, field, after) === fieldInFocus(after);
    const hasResult = action.type === "read" || action.type === "tool" || action.type === "download";
    return hasResult ? `${action.as ?? "Result"}: ${JSON.stringify(result)}` : undefined;
  }

  /** What the action has to become on this screen, so as to do what the model means by it. */
  #adapt(action: Action, { listing }: View): Action {
    const held = [...this.#held];
    if (action.type === "key" && held.length > 0) return { ...action, keys: chordOf([...held, action.keys]) };
    if (action.type === "click") {
      const under = "x" in action.at ? elementAt(this.tree, action.at) : undefined;
      if (under?.options && under.role === "combobox")
        throw invalid(`That is a drop-down. Use select_option, with one of: ${listOptions(under.options)}`);
      return { ...action, ...modifiersOf([...held, ...(action.modifiers ?? [])]) };
    }
    if (action.type !== "type") return action;

    const field = fieldInFocus(this.tree);
    if (field?.options) return { type: "select", at: { ref: field.ref }, option: action.text };
    if (field?.value && !this.#isEditing) return { type: "fill", at: { ref: field.ref }, text: action.text };
    // Only what the executor lists can be covered in the next picture.
    if (!field && !listing && this.#session.secrets.some((name) => action.text.includes(`{${name}}`)))
      throw invalid("A secret may be typed only into a text field. Click the field first.");
    return action;
  }

  #place(at: Where, { tree, frame, listing }: View): Where {
    if (listing && "ref" in at) {
      const seen = listing.get(at.ref);
      const element = seen && counterpart(tree, seen, this.tree);
      if (!element)
        throw invalid(`There is no element ${at.ref} on the screen now. In a row, give the part's exact text.`);
      if (modalOver(this.tree, element)) throw invalid(`A dialog covers element ${at.ref}. Deal with that first.`);
      return { ref: element.ref };
    }
    const { x, y } = this.#point(at);
    if (!(x >= 0 && y >= 0 && x < frame.width && y < frame.height))
      throw invalid(`(${x}, ${y}) is outside the screen, which is ${frame.width} by ${frame.height}.`);
    const { width, height } = tree.screen.size;
    return { x: (x * width) / frame.width, y: (y * height) / frame.height };
  }

  #point(at: Where): Point {
    if ("x" in at) this.#cursor = at;
    else if (JSON.stringify(at) !== JSON.stringify(CURSOR)) throw invalid("Give a coordinate.");
    if (!this.#cursor) throw invalid("The pointer has not moved yet. Give a coordinate.");
    return this.#cursor;
  }
}

function fieldInFocus({ screen }: Tree): ScreenElement | undefined {
  return screen.elements.findLast(({ focused, role }) => focused && TEXT_FIELDS.has(role));
}

function invalid(problem: string): PreactError {
  return new PreactError("invalid_action", problem);
}
