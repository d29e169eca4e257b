// The task in a world: its goal, and a scripted stand-in for the model that teaches it.
import type { Action, Doer, Params, Session } from "preact-sdk";
import type { World } from "./world.js";

export function goalOf({ verbs: [verb], onlyPaid, flow }: World): string {
  return `${verb} the ${onlyPaid ? "paid " : ""}account of {name}${flow === "form" ? " with the note {note}" : ""}`;
}

export function paramsOf({ wanted, flow }: World, note: string): Params {
  return { name: wanted, ...(flow === "form" && { note }) };
}

/** It knows the row by its place, which a skill must not. */
export function teacher(world: World, note: string): Doer {
  const { flow, verbs, accounts, wanted } = world;
  const [verb = ""] = verbs;
  const row = accounts.findIndex(({ name }) => name === wanted);

  async function use(session: Session, name: string, nth = 0, text?: string): Promise<void> {
    const { elements } = await session.observe();
    const at = { ref: elements.filter((each) => each.name === name && each.role !== "text")[nth]?.ref ?? "" };
    const action: Action = text === undefined ? { type: "click", at } : { type: "fill", at, text };
    await session.act(action);
  }

  return {
    async run(session): Promise<void> {
      await use(session, flow === "tick" ? "Select" : flow === "page" ? "Details" : verb, row);
      if (flow === "form") await use(session, "Note", 0, note);
      if (flow !== "press") await use(session, flow === "tick" || flow === "page" ? verb : "Confirm");
    },
  };
}
