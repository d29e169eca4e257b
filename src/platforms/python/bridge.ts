// A Python process whose functions are called with JSON. Values travel as data, and are never part of its program.
/// <reference path="./source.d.ts" />
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as z from "zod";
import serve from "./serve.py";

export interface BridgeOptions {
  python: string;
  cwd?: string;
  /** Python source that ends by calling `serve(...)` with its functions. */
  program: string;
  /** The error for a call that raised, or whose process ended. */
  failure(name: string, why: string): Error;
}

const MAX_LOG_LENGTH = 1000;
const replySchema = z.object({ value: z.unknown().optional(), error: z.string().optional() });

export class PythonBridge {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #replies: AsyncIterator<string>;
  readonly #ended: Promise<unknown>;
  readonly #failure: BridgeOptions["failure"];
  #log = "";

  constructor({ python, cwd, program, failure }: BridgeOptions) {
    this.#failure = failure;
    this.#child = spawn(python, ["-c", `${serve}\n${program}`], { cwd });
    const note = (text: unknown): void => {
      this.#log = `${this.#log}${text}`.slice(-MAX_LOG_LENGTH);
    };
    this.#child.on("error", note);
    this.#child.stdin.on("error", note);
    this.#child.stderr.setEncoding("utf8").on("data", note);
    this.#ended = new Promise((resolve) => this.#child.on("close", resolve));
    this.#replies = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
  }

  /** Calls are answered in the order that they were made. */
  async call<T>(schema: z.ZodType<T>, name: string, args: object = {}): Promise<T> {
    this.#child.stdin.write(`${JSON.stringify({ name, args })}\n`);
    const line = await this.#replies.next();
    if (line.done) {
      await this.#ended;
      throw this.#failure(name, `Python ended. ${this.#log.trim()}`);
    }
    const { value, error } = replySchema.parse(JSON.parse(line.value));
    if (error !== undefined) throw this.#failure(name, error.trim());
    return schema.parse(value);
  }

  /** Makes `serve` return, and waits for the rest of the program. */
  async close(): Promise<void> {
    this.#child.stdin.end();
    await this.#ended;
  }
}
