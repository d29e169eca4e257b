/**
 * The `preact-sdk` command, and the type of its config file.
 * @module preact-sdk/cli
 */
import { CommanderError } from "commander";
import { EXIT } from "./exit.js";
import { createProgram } from "./program.js";
import type { Streams } from "./terminal.js";

export type { Config } from "./config.js";
export type { Streams };

/** Runs the command with these arguments, and gives its exit code. */
export async function main(args: string[], streams: Streams = process): Promise<number> {
  // A reader that has left, as `head` does, must not end a run in the middle of a commit.
  for (const stream of [streams.stdout, streams.stderr])
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
  let code: number = EXIT.ok;
  const program = createProgram(streams, (load) => async (...given) => {
    const { perform } = await import("./context.js");
    code = await perform(load, given, streams);
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.ok : EXIT.misuse;
  }
}
