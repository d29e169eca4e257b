// Every command's name, options and help. What a command does is in commands/, and is loaded only when it runs, so
// that --help stays quick: import nothing else here.
import { Command, InvalidArgumentError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import type { Handler } from "./context.js";
import { EXIT_HELP } from "./exit.js";
import type { Streams } from "./terminal.js";

/** Makes an action of a handler that is yet to be loaded. */
type Lazy = (load: () => Promise<Handler>) => (...given: unknown[]) => Promise<void>;

export function createProgram({ stdout, stderr }: Streams, lazy: Lazy): Command {
  const program = new Command("preact-sdk")
    .description("Teach a GUI task once, then replay it with no model: on the right record or not at all.")
    .version(manifest.version)
    .option("--store <dir>", "where skills are kept: a folder or a postgres:// URL (default: .preact)")
    .option("--scope <name>", "a partition of the store, as for a tenant")
    .option("--config <file>", "the config file (default: preact-sdk.config.mts, if there is one)")
    .option("--json", "print the result as JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .showHelpAfterError("Add --help to see what the command takes.")
    .addHelpText("after", `\n${EXIT_HELP}`)
    .exitOverride();

  const skills = program.command("skills").description("look at and manage the stored skills");
  const skillCommands = (): Promise<typeof import("./commands/skills.js")> => import("./commands/skills.js");
  skills
    .command("list")
    .description("list each skill's current version")
    .action(lazy(async () => (await skillCommands()).list));
  skills
    .command("show")
    .description("show a skill's steps, versions and replays")
    .argument("<id>")
    .argument("[version]", "default: the one that is replayed", count)
    .action(lazy(async () => (await skillCommands()).show));
  skills
    .command("approve")
    .description("vouch for a version, so that it is replayed")
    .argument("<id>")
    .argument("[version]", "default: the newest", count)
    .action(lazy(async () => (await skillCommands()).approve));
  skills
    .command("rollback")
    .description("go back to an earlier version, and retire the later ones")
    .argument("<id>")
    .argument("[version]", "default: the one before", count)
    .action(lazy(async () => (await skillCommands()).rollback));
  skills
    .command("retire")
    .description("stop a skill from being replayed; approve undoes it")
    .argument("<id>")
    .argument("[version]", "default: every one", count)
    .action(lazy(async () => (await skillCommands()).retire));
  skills
    .command("audit")
    .description("find what skills may have lost, without running them")
    .argument("[ids...]", "default: all")
    .action(lazy(async () => (await skillCommands()).audit));
  skills
    .command("export")
    .description("write skills as JSON, for import elsewhere")
    .argument("[ids...]", "default: all")
    .option("-o, --out <file>", "default: standard output")
    .action(lazy(async () => (await skillCommands()).exportSkills));
  skills
    .command("import")
    .description("add the skills of an export, as drafts")
    .argument("<file>")
    .option("--trust", "keep their statuses")
    .action(lazy(async () => (await skillCommands()).importSkills));

  return program;
}

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}
