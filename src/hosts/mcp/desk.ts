// What the tools share: asking the person, one call at a time on the screen, and progress.
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { digest } from "../../core/digest.js";
import { type Agent, PreactError, type StepReport } from "../../index.js";
import { asCommands } from "../tools/advice.js";
import type { Defaults, ToolResult } from "../tools/index.js";
import { refusalOf } from "../tools/result.js";
import type { Lesson } from "./lesson.js";

export type Answer = CallToolResult | InputRequiredResult;

export const confirmed = z
  .boolean()
  .optional()
  .describe("Only if an earlier call asked for it, and the user has agreed. Never set it on your own.");

export class Desk {
  readonly server: McpServer;
  readonly agent: Agent;
  readonly defaults: Defaults;
  readonly mustConfirm: boolean;
  /** The task that the client is doing. It has the screen until it ends. */
  lesson?: Lesson;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(server: McpServer, agent: Agent, defaults: Defaults, mustConfirm: boolean) {
    this.server = server;
    this.agent = agent;
    this.defaults = defaults;
    this.mustConfirm = mustConfirm;
    server.server.onclose = () => this.lesson?.abandon();
  }

  /** Off the web, even a run that only reads moves the real mouse, or touches a real phone. */
  get usesRealInput(): boolean {
    return this.agent.platforms.some((platform) => platform !== "web");
  }

  /** Whether the client can put a question to its user. */
  canAsk({ mcpReq }: ServerContext): boolean {
    const declared: ClientCapabilities | undefined = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY];
    const { elicitation } = declared ?? this.server.server.getClientCapabilities() ?? {};
    return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
  }

  /**
   * Gives nothing once the person has agreed, throws if they have not, and otherwise gives the question to return.
   * The client then calls again with the answer. One that cannot ask has to pass `confirmed`.
   */
  ask(message: string, context: ServerContext, isConfirmed = false): InputRequiredResult | undefined {
    if (!this.canAsk(context)) {
      if (isConfirmed) return undefined;
      const advice = "Put this to the user. If they agree, call again with confirmed: true.";
      throw new PreactError("commit_declined", `Nothing was done yet. ${advice}\n${message}`);
    }
    // An answer counts only for the very question that it was given to.
    const key = digest(message);
    const answer = inputResponse(context.mcpReq.inputResponses, key);
    if (answer.kind !== "elicit") {
      const requestedSchema = { type: "object", properties: {} } as const;
      return inputRequired({ inputRequests: { [key]: inputRequired.elicit({ message, requestedSchema }) } });
    }
    if (answer.action === "accept") return undefined;
    throw new PreactError("commit_declined", "The user did not agree, so nothing was done.");
  }

  checkFree(): void {
    if (this.lesson?.isOver === false)
      throw new PreactError("invalid_action", "A task is being taught. End it first, with finish or give_up.");
  }

  /** Does the work once earlier calls have ended, and reports its steps as progress. */
  inTurn(context: ServerContext, work: () => Promise<Answer>): Promise<Answer> {
    const { _meta, notify, signal } = context.mcpReq;
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const report = ({ intent: message }: StepReport): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      notify({ method: "notifications/progress", params }).catch(() => {});
    };
    const answer = this.#turn.then(async () => {
      signal.throwIfAborted();
      this.agent.on("step", report);
      try {
        return await work();
      } catch (error) {
        return resultAnswer(refusalOf(error));
      } finally {
        this.agent.off("step", report);
      }
    });
    this.#turn = answer.catch(() => {});
    return answer;
  }
}

export function dataAnswer(data: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: { ...data } };
}

export function resultAnswer(result: ToolResult & { next?: string }): CallToolResult {
  const { status, error, notes } = result;
  const told = { ...result, notes: notes?.map(asCommands) };
  if (error) told.error = { ...error, message: asCommands(error.message) };
  return { ...dataAnswer(told), isError: status !== "succeeded" };
}
