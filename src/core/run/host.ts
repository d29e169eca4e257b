// Calling the host's own code, which may throw, hang or answer nonsense.
import { asPreactError, type ErrorCode, messageOf, PreactError } from "../errors.js";
import type { RunOptions, Tool } from "../options.js";
import type { Json } from "../params.js";
import { until, within } from "../time.js";
import type { Vault } from "../vault.js";

export class Host {
  readonly #options: RunOptions;
  readonly #callMs: number;
  readonly #vault: Vault;
  readonly #signal: AbortSignal;

  constructor(options: RunOptions, callMs: number, vault: Vault, signal: AbortSignal) {
    this.#options = options;
    this.#callMs = callMs;
    this.#vault = vault;
    this.#signal = signal;
  }

  /** Calls it under a time limit, and gives its failures a code. */
  async call<T>(name: string, code: ErrorCode, work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
    const late = (): PreactError =>
      new PreactError(code, `${name} did not finish in ${this.#callMs} ms. Fix it, or raise timeouts.callMs.`);
    try {
      return await within(this.#callMs, this.#signal, late, work);
    } catch (error) {
      this.#signal.throwIfAborted();
      if (PreactError.is(error, code) || PreactError.is(error, "secret_blocked")) throw error;
      throw new PreactError(code, `${name} threw: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Calls a hook that may be waiting for a person, and so has no time limit but the run's. */
  async ask<T>(name: string, hook: () => T | Promise<T>): Promise<T> {
    try {
      return await until(this.#signal, hook());
    } catch (error) {
      throw asPreactError(error, "hook_failed", (cause) => `${name} threw: ${cause}`);
    }
  }

  /** Only a plain yes lets a commit go: an approval that comes back empty is none. */
  async askBeforeCommit(intent: string): Promise<void> {
    const { beforeCommit } = this.#options;
    if (!beforeCommit) return;
    const answer: unknown = await this.ask("beforeCommit", () => beforeCommit({ intent: this.#vault.mask(intent) }));
    if (answer === true) return;
    const verb = answer === false ? "declined" : "must return true or false, and gave neither for";
    throw new PreactError("commit_declined", `beforeCommit ${verb} this step, so it was not sent: ${intent}.`);
  }

  toolNamed(name: string): Tool {
    const { tools = {} } = this.#options;
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (!tool) throw new PreactError("missing_tool", `The run has no tool named ${name}. Pass it in the tools option.`);
    return tool;
  }

  /** Gives what the tool returned, as masked JSON. */
  callTool(name: string, args: Record<string, string>): Promise<Json> {
    const tool = this.toolNamed(name);
    return this.call(`The tool ${name}`, "hook_failed", async (signal) =>
      this.#vault.maskJson(JSON.parse(JSON.stringify(await tool(args, { signal })) ?? "null")),
    );
  }
}
