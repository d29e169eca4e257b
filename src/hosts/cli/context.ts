// What every command is given: its options, the config, the terminal, an agent, and word of Ctrl-C.
import type { Command } from "commander";
import { asPreactError, type ErrorCode, PreactError } from "../../core/errors.js";
import { type Agent, type AgentOptions, createAgent, fileStore, type Model, type SkillStore } from "../../index.js";
import { playwright } from "../../platforms/playwright/index.js";
import { type Config, loadConfig } from "./config.js";
import { EXIT } from "./exit.js";
import { type Streams, Terminal } from "./terminal.js";

/** Gets the command's arguments in order. It gives an exit code, or nothing for 0, and what it throws is reported. */
// biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
export type Handler = (context: Context<never>, ...args: never[]) => Promise<number | void>;

export interface CommonFlags {
  store?: string;
  scope?: string;
  config?: string;
  json?: boolean;
  model?: string;
  headed?: boolean;
}

const PROVIDERS: Record<string, () => Promise<(options: { model?: string }) => Model>> = {
  anthropic: async () => (await import("../../providers/anthropic/index.js")).anthropic,
  openai: async () => (await import("../../providers/openai/index.js")).openai,
  gemini: async () => (await import("../../providers/gemini/index.js")).gemini,
  local: async () => (await import("../../providers/local/index.js")).local,
};

const NOT_THE_USERS_FAULT: ReadonlySet<ErrorCode> = new Set(["internal", "store_failed", "executor_failed"]);

export class Context<Flags = unknown> {
  readonly flags: Flags & CommonFlags;
  readonly config: Config;
  readonly terminal: Terminal;
  /** Fires at the first Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  /** Closed when the command ends. */
  readonly resources = new AsyncDisposableStack();

  constructor(flags: Flags & CommonFlags, config: Config, terminal: Terminal, signal: AbortSignal) {
    this.flags = flags;
    this.config = config;
    this.terminal = terminal;
    this.signal = signal;
  }

  /** An agent as the flags and the config describe it. No browser starts until it runs something. */
  async agent(overrides: Partial<AgentOptions> = {}): Promise<Agent> {
    const { run, goals, ...configured } = this.config;
    const { scope = configured.scope, model, headed } = this.flags;
    const agent = createAgent({
      confirm: ({ reason }) => this.terminal.confirm(reason, this.signal),
      ...configured,
      executor: configured.executor ?? playwright({ headless: !headed }),
      model: model === undefined ? configured.model : await modelNamed(model),
      store: overrides.store ?? (await this.#store()),
      scope,
      ...overrides,
    });
    return this.resources.use(agent);
  }

  async #store(): Promise<SkillStore | undefined> {
    const { store } = this.flags;
    if (store === undefined) return this.config.store;
    if (!isPostgresUrl(store)) return fileStore(store);
    const { postgresStore } = await import("../../store/postgres/index.js");
    return this.resources.use(postgresStore({ connectionString: store }));
  }
}

export function isPostgresUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//.test(text);
}

async function modelNamed(name: string): Promise<Model> {
  const [provider = "", ...id] = name.split(":");
  const load = Object.hasOwn(PROVIDERS, provider) ? PROVIDERS[provider] : undefined;
  if (load) return (await load())({ model: id.join(":") || undefined });
  const known = Object.keys(PROVIDERS).join(", ");
  throw new PreactError("invalid_option", `--model ${name} names no provider. Begin it with one of: ${known}.`);
}

/** Runs a handler with what commander gives an action, and gives the exit code. */
export async function perform(load: () => Promise<Handler>, given: unknown[], streams: Streams): Promise<number> {
  const command = given.at(-1) as Command;
  const flags = command.optsWithGlobals<CommonFlags>();
  const terminal = new Terminal(streams, flags.json === true);
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new Error("it was interrupted"));
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    const [handler, config] = await Promise.all([load(), loadConfig(flags.config)]);
    const context = new Context(flags, config, terminal, stop.signal);
    await using _resources = context.resources;
    return (await handler(context as Context<never>, ...(command.processedArgs as never[]))) ?? EXIT.ok;
  } catch (thrown) {
    const { code, message } = asPreactError(thrown, "internal", (cause) => cause);
    if (terminal.isJson) terminal.result({ error: { code, message } }, "");
    else terminal.say(`error (${code}): ${message}`);
    return stop.signal.aborted ? EXIT.interrupted : NOT_THE_USERS_FAULT.has(code) ? EXIT.failed : EXIT.misuse;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
