// A conversation with a model that was trained to answer a screenshot in a grammar of its own.
import type { Brief, Conversation, Gesture, Prompt, Reply, Size } from "../../core/model/conversation.js";
import { resized } from "../../pictures/png.js";
import { dataUrl, GRID, inWords, pictureSize } from "../shared/wire.js";
import type { Chat, Message, Said } from "./chat.js";

export interface Grammar {
  /** The system prompt, which lists the actions. */
  instruct(brief: Brief, frame: Size): string;
  parse(said: Said): Gesture[];
  /** The reply as it is to be sent back. */
  echo(said: Said): string;
  /** The reply in a line, for when its screenshot is dropped. */
  gist(said: Said): string;
}

const TURNS_KEPT = 4;
const MAX_GIST_LENGTH = 300;
/** The server would round each side to a multiple of this, unseen. */
const PATCH = 28;

export class GrammarConversation implements Conversation {
  readonly frame: Size;
  readonly #chat: Chat;
  readonly #grammar: Grammar;
  readonly #size: Size;
  readonly #system: string;
  #task?: string;
  readonly #turns: { text: string; url: string; said: Said }[] = [];

  constructor(chat: Chat, grammar: Grammar, speaks: "grid" | "pixels", brief: Brief & { display: Size }) {
    const { width, height } = pictureSize(brief.display);
    const snapped = (side: number): number => Math.max(1, Math.floor(side / PATCH)) * PATCH;
    this.#size = { width: snapped(width), height: snapped(height) };
    this.frame = speaks === "grid" ? GRID : this.#size;
    this.#chat = chat;
    this.#grammar = grammar;
    this.#system = grammar.instruct(brief, this.frame);
  }

  async send({ outcomes, text: news, picture }: Prompt, signal: AbortSignal): Promise<Reply> {
    const grammar = this.#grammar;
    const told = outcomes.filter((outcome) => outcome.text !== "OK").map(inWords);
    const text = this.#task === undefined ? "" : [...told, news].filter(Boolean).join("\n");
    this.#task ??= news;
    const now = { text, url: dataUrl(await resized(picture as Uint8Array, this.#size)), said: undefined };

    const gists = this.#turns
      .slice(0, -TURNS_KEPT)
      .map(({ said }) => `- ${grammar.gist(said).slice(0, MAX_GIST_LENGTH)}`);
    const lead = [this.#task, ...(gists.length > 0 ? ["Previous actions:", ...gists] : [])].join("\n");
    const messages = [...this.#turns.slice(-TURNS_KEPT), now].flatMap(({ text, url, said }, index): Message[] => {
      const words = [index === 0 && lead, text].filter(Boolean).join("\n");
      const image = { type: "image_url", image_url: { url } } as const;
      const shown: Message = { role: "user", content: words ? [{ type: "text", text: words }, image] : [image] };
      return said ? [shown, { role: "assistant", content: grammar.echo(said) }] : [shown];
    });

    const said = await this.#chat({ messages: [{ role: "system", content: this.#system }, ...messages] }, signal);
    const { flaw, tokens } = said;
    if (flaw || (said.text === "" && said.toolCalls.length === 0)) return { text: said.text, calls: [], flaw, tokens };
    this.#turns.push({ ...now, said });
    // Such a model has an action for finishing, so words alone are a slip, and not its word that the task is done.
    return { text: grammar.gist(said), calls: [{ gestures: grammar.parse(said) }], tokens };
  }
}
