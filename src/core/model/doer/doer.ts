// The one doer loop: show the screen, ask the model, make its calls, and tell it how they went.
import { createHash } from "node:crypto";
import type { Doer, Session } from "../../doer.js";
import { PreactError } from "../../errors.js";
import { signsOf } from "../../locate/signs.js";
import type { Tree } from "../../locate/tree.js";
import type { Call, Conversation, Outcome, Reply } from "../conversation.js";
import { type Model, withFallback } from "../model.js";
import { giveAnswer, owesAnswer } from "./answer.js";
import { instructionsFor, opening } from "./briefing.js";
import { Guardrails } from "./guardrails.js";
import { Hands, type View } from "./hands.js";
import { Listing } from "./listing.js";
import { Toolbox } from "./tools.js";

const MAX_NOTES = 20;
const MAX_NOTE_LENGTH = 500;
const REMINDER = "Call give_answer with the bare answer, or give_up.";
const SKIPPED: Outcome = { status: "skipped", text: "Not executed: an earlier computer action in this turn failed." };

interface Sight {
  tree: Tree;
  picture?: Uint8Array;
  /** Differs whenever anything that the model could notice does. */
  state: string;
}

/** One conversation, and what goes with it. It lasts while the screen keeps its `shape`. */
interface Talk {
  conversation: Conversation;
  toolbox: Toolbox;
  listing?: Listing;
  shape: string;
  location?: string;
}

/** The doer that an agent makes of its model. A fallback carries on from the steps that were done. */
export function modelDoer(model: Model, Guard: typeof Guardrails = Guardrails): Doer {
  return {
    run(session: Session): Promise<void> {
      const guardrails = new Guard(session);
      const memory: string[] = [];
      return withFallback(model, (each) => new Loop(each, session, guardrails, memory).run());
    },
  };
}

class Loop {
  readonly #model: Model;
  readonly #session: Session;
  readonly #guardrails: Guardrails;
  readonly #memory: string[];
  readonly #hands: Hands;
  #talk?: Talk;
  /** What the model is to be told next. */
  #outcomes: Outcome[] = [];
  #remarks: (string | undefined)[] = [];
  #isFinished = false;
  #isReminded = false;

  constructor(model: Model, session: Session, guardrails: Guardrails, memory: string[]) {
    this.#model = model;
    this.#session = session;
    this.#guardrails = guardrails;
    this.#memory = memory;
    this.#hands = new Hands(session);
  }

  async run(): Promise<void> {
    for (let sight = await this.#see(); ;) {
      const { reply, talk } = await this.#ask(sight);
      const { text, calls, flaw } = reply;
      if (flaw === "refused")
        throw new PreactError("model_refused", `${this.#model.name} declined the task (${text}). Reword the goal.`);
      if (flaw || (calls.length === 0 && text.trim() === "")) {
        this.#outcomes = [];
        this.#remarks = [this.#guardrails.afterBadReply(flaw ? "cut short" : "empty")];
        sight = await this.#see();
        continue;
      }
      if (calls.length === 0) {
        if (!owesAnswer(this.#session)) return;
        // A sentence is an answer too, but only the bare value can be found on the screen and replayed.
        if (this.#isReminded) return giveAnswer(this.#session, sight.tree, { type: "answer", text });
        this.#isReminded = true;
        this.#outcomes = [];
        this.#remarks = [REMINDER];
        continue;
      }

      const expanded = calls.map((call) => ({
        ...call,
        gestures: call.gestures.flatMap((gesture) => talk.toolbox.expand(gesture)),
      }));
      const gestures = expanded.flatMap((call) => call.gestures);
      const warning = this.#guardrails.beforeActing(gestures, sight.state);
      const { tree, state } = sight;
      this.#remember(text);
      await this.#makeAll(expanded, {
        tree,
        frame: talk.conversation.frame ?? tree.screen.size,
        listing: talk.listing,
      });
      if (this.#isFinished) return;

      sight = await this.#see();
      const failure = this.#outcomes.find(({ status }) => status === "failed")?.text;
      this.#remarks = [this.#guardrails.afterActing(gestures, sight.state !== state, failure), warning];
    }
  }

  async #see(): Promise<Sight> {
    const tree = await this.#hands.look();
    const picture = this.#model.sees === "pictures" ? await this.#session.screenshot() : undefined;
    const layout = tree.screen.elements.map(({ box, focused }) => [box.x, box.y, focused]);
    const hash = createHash("sha256").update(JSON.stringify([signsOf(tree).content, layout]));
    return { tree, picture, state: hash.update(picture ?? "").digest("hex") };
  }

  async #ask({ tree, picture }: Sight): Promise<{ reply: Reply; talk: Talk }> {
    const session = this.#session;
    const { location, size } = tree.screen;
    const shape = JSON.stringify([session.platform, picture && size]);
    this.#guardrails.beforeAsking();
    if (this.#talk?.shape !== shape) {
      this.#talk = this.#begin(shape, picture && size);
      const failures = this.#outcomes.filter(({ status }) => status === "failed").map(({ text }) => text);
      this.#remarks = [opening(session, this.#memory), ...failures, ...this.#remarks];
      this.#outcomes = [];
    }
    const talk = this.#talk;
    const parts = [...this.#remarks, location !== talk.location && `Location: ${location}`, talk.listing?.show(tree)];
    talk.location = location;

    session.report({ modelCalls: 1 });
    const prompt = { outcomes: this.#outcomes, text: parts.filter(Boolean).join("\n"), location, picture };
    // A signal for each request, since Gemini's SDK never removes its listener.
    const reply = await talk.conversation.send(prompt, AbortSignal.any([session.signal]));
    session.report({ ...reply.tokens });
    if (reply.isFull) this.#talk = undefined;
    return { reply, talk };
  }

  #begin(shape: string, display: Tree["screen"]["size"] | undefined): Talk {
    const toolbox = new Toolbox(this.#session, display !== undefined);
    const instructions = instructionsFor(display !== undefined);
    const { platform } = this.#session;
    const conversation = this.#model.converse?.({ instructions, tools: toolbox.specs, platform, display });
    if (!conversation)
      throw new PreactError("invalid_option", `${this.#model.name} cannot be the doer. Use a provider's model.`);
    return { conversation, toolbox, shape, listing: display ? undefined : new Listing() };
  }

  /** Every call gets an outcome, since the vendors reject a transcript with one unanswered. */
  async #makeAll(calls: Call[], view: View): Promise<void> {
    for (const { caution } of calls) if (caution !== undefined) await this.#getConsent(caution);
    this.#outcomes = [];
    for (const call of calls) {
      const mayGoOn = !this.#isFinished && this.#outcomes.every(({ status }) => status === "done");
      this.#outcomes.push(mayGoOn ? await this.#make(call, view) : SKIPPED);
    }
  }

  async #getConsent(caution: string): Promise<void> {
    if (await this.#session.confirm(caution)) return;
    const advice = "To agree to it, give the agent a confirm function that returns true.";
    throw new PreactError("model_refused", `${this.#model.name} asks for a person's consent (${caution}). ${advice}`);
  }

  async #make({ gestures }: Call, view: View): Promise<Outcome> {
    const session = this.#session;
    const said: string[] = [];
    for (const [index, gesture] of gestures.entries()) {
      if (gesture.type === "impossible")
        throw new PreactError("impossible", `The model says that the task cannot be done: ${gesture.reason}`);
      try {
        if (gesture.type === "finish" && !this.#isReminded && owesAnswer(session)) {
          this.#isReminded = true;
          return { status: "failed", text: REMINDER };
        }
        if (gesture.type === "answer") await giveAnswer(session, this.#hands.tree, gesture);
        this.#isFinished = gesture.type === "answer" || gesture.type === "finish";
        if (gesture.type === "answer" || gesture.type === "finish" || gesture.type === "function") break;
        const news = await this.#hands.make(gesture, view);
        if (news) said.push(news);
        if ("as" in gesture) this.#remember(news);
      } catch (error) {
        // The session has stopped itself if the failure is one that the model may not work around.
        session.signal.throwIfAborted();
        if (!PreactError.is(error)) throw error;
        const place = gestures.length > 1 ? `Step ${index + 1} failed. Only the ones before it were done. ` : "";
        return { status: "failed", text: [...said, `${place}${error.message}`].join("\n") };
      }
    }
    return { status: "done", text: said.join("\n") || "OK" };
  }

  #remember(note: string | undefined): void {
    if (note?.trim()) this.#memory.push(note.slice(0, MAX_NOTE_LENGTH));
    this.#memory.splice(0, this.#memory.length - MAX_NOTES);
  }
}
