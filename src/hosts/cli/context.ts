// What every command is given: its options, the config, the terminal, an agent, and word of Ctrl-C.
import type { Command } from "commander";
import * as z from "zod";
import { asPreactError, type ErrorCode, PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { type Agent, type AgentOptions, type Executor, fileStore, type Model, type SkillStore } from "../../index.js";
import { type BrowserPool, browserPool, playwright } from "../../platforms/playwright/index.js";
import type { JobQueue } from "../../store/postgres/index.js";
import { statusPill } from "../pill/index.js";
import { tracedAgent } from "../telemetry/index.js";
import { asCommands } from "../tools/advice.js";
import { type Config, loadConfig } from "./config.js";
import { EXIT } from "./exit.js";
import { parseJson, readText } from "./files.js";
import { Interruptions } from "./interruptions.js";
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
  baseUrl?: string;
  headed?: boolean;
  storageState?: string;
}

const PROVIDERS: Record<string, () => Promise<(options: { model?: string; baseURL?: string }) => Model>> = {
  anthropic: async () => (await import("../../providers/anthropic/index.js")).anthropic,
  openai: async () => (await import("../../providers/openai/index.js")).openai,
  gemini: async () => (await import("../../providers/gemini/index.js")).gemini,
  local: async () => (await import("../../providers/local/index.js")).local,
};

const sessionSchema = z.looseObject({
  cookies: z.array(z.unknown(), "expected a file written by: npx playwright-core open --save-storage FILE URL"),
});

const NOT_THE_USERS_FAULT: ReadonlySet<ErrorCode> = new Set(["internal", "store_failed", "executor_failed"]);

export class Context<Flags = unknown> {
  readonly flags: Flags & CommonFlags;
  readonly config: Config;
  readonly terminal: Terminal;
  /** Fires at the first Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  /** Fires at the second. */
  readonly forced: AbortSignal;
  /** Closed when the command ends. */
  readonly resources = new AsyncDisposableStack();

  constructor(flags: Flags & CommonFlags, config: Config, terminal: Terminal, { first, second }: Interruptions) {
    this.flags = flags;
    this.config = config;
    this.terminal = terminal;
    this.signal = first.signal;
    this.forced = second.signal;
  }

  get scope(): string {
    return this.flags.scope ?? this.config.scope ?? "default";
  }

  /** An agent as the flags and the config describe it. Its runs get a status pill if they can be seen. */
  async agent(overrides: Partial<AgentOptions> = {}, { hasPill = true } = {}): Promise<Agent> {
    const { run, goals, ...configured } = this.config;
    const { model, baseUrl } = this.flags;
    if (baseUrl !== undefined && model === undefined)
      throw new PreactError("invalid_option", "--base-url needs --model.");
    const executor = overrides.executor ?? (await this.#executor());
    const agent = tracedAgent({
      confirm: ({ reason }) => this.terminal.confirm(reason, this.signal),
      ...configured,
      executor,
      model: model === undefined ? configured.model : await modelNamed(model, baseUrl),
      store: overrides.store ?? (await this.#store()),
      scope: this.scope,
      ...overrides,
    });
    this.resources.use(agent);
    // Only a platform's own executor has these, and a wrapper's pictures would show the pill.
    const isSeen = "page" in executor ? this.flags.headed : "stop" in executor;
    if (hasPill && isSeen && "act" in executor) this.resources.use(statusPill(agent, executor as Executor));
    return agent;
  }

  /** Executors that share one browser. */
  async browsers(size: number): Promise<BrowserPool> {
    const { headed, storageState } = this.flags;
    if (this.config.executor)
      throw new PreactError("invalid_option", "--concurrency and --storage-state are not for a config's executor.");
    if (storageState !== undefined) await checkSession(storageState);
    return this.resources.use(await browserPool({ size, headless: !headed, context: { storageState } }));
  }

  async queue(name: string | undefined): Promise<JobQueue> {
    const { store: connectionString = "" } = this.flags;
    if (!isPostgresUrl(connectionString))
      throw new PreactError("invalid_option", "The queue is in Postgres. Set --store or PREACT_STORE to its URL.");
    const { jobQueue } = await import("../../store/postgres/index.js");
    return this.resources.use(jobQueue({ connectionString, name }));
  }

  async #executor(): Promise<AgentOptions["executor"]> {
    const { headed, storageState } = this.flags;
    if (storageState !== undefined) return (await this.browsers(1))[0] as Executor;
    return this.config.executor ?? playwright({ headless: !headed });
  }

  async #store(): Promise<SkillStore | undefined> {
    const { store } = this.flags;
    if (store === undefined) return this.config.store;
    if (!isPostgresUrl(store)) return fileStore(store);
    const { postgresStore } = await import("../../store/postgres/index.js");
    return this.resources.use(postgresStore({ connectionString: store }));
  }
}

function isPostgresUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//.test(text);
}

async function checkSession(path: string): Promise<void> {
  check(sessionSchema, parseJson(await readText(path), path), `session in ${path}`);
}

async function modelNamed(name: string, baseURL: string | undefined): Promise<Model> {
  const [provider = "", ...id] = name.split(":");
  const load = Object.hasOwn(PROVIDERS, provider) ? PROVIDERS[provider] : undefined;
  if (load) return (await load())({ model: id.join(":") || undefined, baseURL });
  const known = Object.keys(PROVIDERS).join(", ");
  throw new PreactError("invalid_option", `--model ${name} names no provider. Begin it with one of: ${known}.`);
}

/** Runs a handler with what commander gives an action, and gives the exit code. */
export async function perform(load: () => Promise<Handler>, given: unknown[], streams: Streams): Promise<number> {
  const command = given.at(-1) as Command;
  const flags = command.optsWithGlobals<CommonFlags>();
  const terminal = new Terminal(streams, flags.json === true);
  using interruptions = new Interruptions();
  try {
    const [handler, config] = await Promise.all([load(), loadConfig(flags.config)]);
    const context = new Context(flags, config, terminal, interruptions);
    await using _resources = context.resources;
    return (await handler(context as Context<never>, ...(command.processedArgs as never[]))) ?? EXIT.ok;
  } catch (thrown) {
    const { code, message: advice } = asPreactError(thrown, "internal", (cause) => cause);
    const message = asCommands(advice);
    if (terminal.isJson) terminal.result({ error: { code, message } }, "");
    else terminal.say(`error (${code}): ${message}`);
    if (interruptions.first.signal.aborted) return EXIT.interrupted;
    return NOT_THE_USERS_FAULT.has(code) ? EXIT.failed : EXIT.misuse;
  }
}
