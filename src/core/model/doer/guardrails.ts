// Bringing a model that is getting nowhere to a clear stop.
import type { Session } from "../../doer.js";
import { PreactError } from "../../errors.js";
import { DEFAULT_BUDGET } from "../../options.js";
import type { Gesture } from "../conversation.js";

const TURNS = { base: 20, perPart: 8, most: 100 };
/** How often the same gestures may be made on the same screen. This also catches going round in a circle. */
const MAX_REPEATS = 3;
const MAX_FRUITLESS_TURNS = 6;
const MAX_BAD_REPLIES = 3;

/** A goal has one part, and another for each further clause, list item or quoted value. */
function turnsFor(goal: string): number {
  const parts = 1 + (goal.match(/[,;.]\s|[\n，；、。]|\b(and|then|each|every|all)\b|"[^"]*"/gi)?.length ?? 0);
  return Math.min(TURNS.base + TURNS.perPart * parts, TURNS.most);
}

export class Guardrails {
  readonly #session: Session;
  readonly #tries = new Map<string, number>();
  #turns = 0;
  #fruitless = 0;
  #badReplies = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  beforeAsking(): void {
    const { goal, budget, usage } = this.#session;
    const turns = budget.actions === undefined ? turnsFor(goal) : budget.actions + TURNS.base;
    const tokens = budget.tokens ?? DEFAULT_BUDGET.tokens;
    if (++this.#turns > turns) throw spent(`${turns} turns`, "actions");
    if (usage.inputTokens + usage.outputTokens >= tokens) throw spent(`${tokens} tokens`, "tokens");
  }

  /** Gives what to tell the model about a reply that held nothing to act on. */
  afterBadReply(what: string): string {
    if (++this.#badReplies < MAX_BAD_REPLIES)
      return `Your last reply was ${what}, so nothing was done. Try again, briefly.`;
    throw new PreactError(
      "model_failed",
      `The model gave ${MAX_BAD_REPLIES} unusable replies in a row, and the last was ${what}. Use a stronger model.`,
    );
  }

  /** `state` stands for the screen. Gives a warning for the model, if it has been here before. */
  beforeActing(gestures: Gesture[], state: string): string | undefined {
    this.#badReplies = 0;
    if (isPassive(gestures)) return undefined;
    const key = JSON.stringify([gestures, state]);
    const tries = (this.#tries.get(key) ?? 0) + 1;
    this.#tries.set(key, tries);
    if (tries > MAX_REPEATS) throw stuck(`did the same thing on the same screen ${MAX_REPEATS} times`);
    return tries > 1 ? "You have tried this on this very screen before. Try another way, or give up." : undefined;
  }

  /** Gives what to tell the model if its turn changed nothing. */
  afterActing(gestures: Gesture[], hasChanged: boolean, failure?: string): string | undefined {
    if (hasChanged) this.#fruitless = 0;
    if (hasChanged || (isPassive(gestures) && !failure)) return undefined;
    if (++this.#fruitless >= MAX_FRUITLESS_TURNS)
      throw stuck(`changed nothing in ${MAX_FRUITLESS_TURNS} turns${failure ? ` (the last: ${failure})` : ""}`);
    if (failure) return undefined;
    return gestures.at(-1)?.type === "scroll"
      ? "The scroll moved nothing: there is no more in that direction."
      : "That changed nothing on the screen.";
  }
}

function isPassive(gestures: Gesture[]): boolean {
  return gestures.every(({ type }) => ["wait", "read", "cursor", "hold", "mouse", "tool"].includes(type));
}

function spent(what: string, option: string): PreactError {
  return new PreactError(
    "budget_spent",
    `The model has used its ${what}. Raise budget.${option} if the task needs more.`,
  );
}

function stuck(how: string): PreactError {
  return new PreactError("doer_stuck", `The model ${how}. Make the goal more exact, or use a stronger model.`);
}
