// Makes a scripted stand-in, which decides from the screen alone, speak as a vendor's model: one action a turn.
import assert from "node:assert/strict";
import type { Action, Doer, Screen, ScreenElement, Session } from "preact-sdk";
import { Tree } from "../../src/core/locate/tree.js";
import { Listing } from "../../src/core/model/doer/listing.js";
import type { Move, Request, Turn } from "../../test/providers/vendors/server.js";

const MAX_ID = 1000;

export function puppet(doer: Doer, goal: string, latest: () => Screen): (request: Request) => Promise<Turn> {
  // Shown the same screens as the model, it gives the same IDs.
  const listing = new Listing();
  return async ({ pictures }) => {
    const screen = latest();
    listing.show(Tree.of(screen));
    const action = await nextAction(doer, goal, screen);
    if (!action) return { say: "Done." };
    const element = "at" in action && screen.elements.find(({ ref }) => ref === Object(action.at).ref);
    assert.ok(element, `The puppet cannot ${action.type}`);
    return { moves: pictures.length > 0 ? bySight(action, element, screen) : [byList(action, element, listing)] };
  };
}

async function nextAction(doer: Doer, goal: string, screen: Screen): Promise<Action | undefined> {
  return new Promise((resolve, reject) => {
    const act = (action: Action): Promise<never> => new Promise(() => resolve(action));
    const session = { goal, signal: new AbortController().signal, observe: async () => screen, report() {}, act };
    doer.run(session as unknown as Session).then(() => resolve(undefined), reject);
  });
}

function bySight(action: Action, { box }: ScreenElement, { size }: Screen): Move[] {
  const at = { x: (box.x + box.width / 2) / size.width, y: (box.y + box.height / 2) / size.height };
  if (action.type === "select") return [{ do: "call", name: "select_option", at, args: { option: action.option } }];
  return [{ do: "click", at }, ...(action.type === "fill" ? [{ do: "type" as const, text: action.text }] : [])];
}

function byList(action: Action, element: ScreenElement, listing: Listing): Move {
  const { text, option, checked } = Object(action);
  const ids = Array.from({ length: MAX_ID }, (_, index) => index + 1);
  const part = ids.some((id) => listing.get(`${id}`) === element) ? undefined : element.name;
  const id = ids.find((id) => listing.get(part ? `${id} ${part}` : `${id}`) === element);
  const step = { do: checked === false ? "uncheck" : action.type, id, part, text: text ?? option };
  return { do: "call", name: "act", args: { steps: [step] } };
}
