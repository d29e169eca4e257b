// A run whose doer is the client. To the doer loop the client is one more model: a prompt goes out as a tool's result,
// and the next tool call is the reply.
import { modelDoer } from "../../core/model/doer/doer.js";
import { link, until } from "../../core/time.js";
import type { Agent, Conversation, Model, Reply, RunOptions, RunResult } from "../../index.js";

/** What the client is told next: the screen, or how the run ended. */
export type Turn = { text: string; hasFailed: boolean } | { result: RunResult };

export class Lesson {
  isOver = false;
  readonly #stop = new AbortController();
  readonly #end: Promise<Turn>;
  #prompt = Promise.withResolvers<Turn>();
  #reply = Promise.withResolvers<Reply>();

  constructor(agent: Agent, goal: string, options: RunOptions) {
    const client: Model = {
      name: "The MCP client",
      ask: () => Promise.reject(new Error("The MCP client is only the doer.")),
      converse: ({ instructions }) => this.#converse(instructions),
    };
    this.#end = agent
      .run(goal, { ...options, doer: modelDoer(client), signal: this.#stop.signal })
      .then((result) => ({ result }))
      .finally(() => {
        this.isOver = true;
      });
  }

  /** Gives the client's reply, if it has one, and waits for its next turn. Cancelling the call ends the run. */
  async next(reply: Reply | undefined, cancelled: AbortSignal): Promise<Turn> {
    const unlink = link(cancelled, this.#stop);
    if (reply) {
      this.#prompt = Promise.withResolvers();
      this.#reply.resolve(reply);
    }
    return Promise.race([this.#end, this.#prompt.promise]).finally(unlink);
  }

  abandon(): void {
    this.#stop.abort(new Error("the client has gone"));
  }

  #converse(instructions: string): Conversation {
    const preamble = [instructions, "Use act, and end with finish, give_answer or give_up."];
    return {
      send: ({ outcomes, text }, signal): Promise<Reply> => {
        const parts = [...preamble.splice(0), ...outcomes.map((outcome) => outcome.text), text];
        const hasFailed = outcomes.some(({ status }) => status === "failed");
        this.#reply = Promise.withResolvers();
        this.#prompt.resolve({ text: parts.filter(Boolean).join("\n"), hasFailed });
        return until(signal, this.#reply.promise);
      },
    };
  }
}
