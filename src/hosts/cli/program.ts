// Every command's name, options and help. What a command does is in commands/, and is loaded only when it runs, so
// that --help stays quick: import nothing else here.
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import type { Handler } from "./context.js";
import { EXIT_HELP } from "./exit.js";
import type { Streams } from "./terminal.js";

/** Makes an action of a handler that is yet to be loaded. */
type Lazy = (load: () => Promise<Handler>) => (...given: unknown[]) => Promise<void>;

const RUN_EXAMPLES = `
Examples:
  preact-sdk run "Add customer Initech in Oslo" --start https://billing.example/
  preact-sdk run "Add customer {name} in {city}" --start https://billing.example/ --rows customers.csv`;

const TEACH_EXAMPLES = `
Example:
  preact-sdk teach "Add customer {name} in {city}" -p name=Globex -p city=Rome --start https://billing.example/ \\
    --check '{"is":"http","path":"/api/customers?name={name}","json":[{"city":"{city}"}]}'`;

export function createProgram({ stdout, stderr }: Streams, lazy: Lazy): Command {
  const program = new Command("preact-sdk")
    .description("Teach a GUI task once, then replay it with no model: on the right record or not at all.")
    .version(manifest.version)
    .addOption(
      new Option("--store <dir>", "a folder or postgres:// URL for skills (default: .preact)").env("PREACT_STORE"),
    )
    .option("--scope <name>", "a partition of the store, as for a tenant")
    .option("--config <file>", "the config file (default: preact-sdk.config.mts, if there is one)")
    .option("--json", "print the result as JSON")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .showHelpAfterError("Add --help to see what the command takes.")
    .addHelpText("after", `\n${EXIT_HELP}`)
    .exitOverride();

  withTask(program.command("run"), "model")
    .description("do a task, or do it for every row of a file")
    .argument("<goal>", "in plain words, or with a {slot} for each parameter or column")
    .option("--dry-run", "show what would be done, and stop before the first commit")
    .option("--key <key>", "the same key never commits twice (default with --rows: from the goal and the app)")
    .optionsGroup("Rows:")
    .option("--rows <file>", "CSV or JSON Lines, whose columns fill the slots; run it again to resume")
    .option("--results <file>", ".csv or .jsonl (default: beside the rows, as NAME.results.csv)")
    .option("--id-column <name>", "the column that identifies a row (default: its values do)")
    .option("--allow-empty", "take an empty cell as empty text")
    .option("--encoding <name>", "such as windows-1252 (default: UTF-8, or UTF-16 by its mark)")
    .option("--concurrency <n>", "how many rows run at once", count)
    .addOption(new Option("--queue <name>", "send the rows to workers, and wait for them").conflicts("concurrency"))
    .addHelpText("after", RUN_EXAMPLES)
    .action(lazy(async () => (await import("./commands/run.js")).run));

  withTask(program.command("teach"))
    .description("do a task once in a browser, so that it becomes a skill")
    .argument("<goal>", "with the values that you will use, or with {slots} and --param")
    .option("--script <file>", "a module whose default export drives the page, in place of you")
    .option("--approve", "vouch for the skill without being asked")
    .addHelpText("after", TEACH_EXAMPLES)
    .action(lazy(async () => (await import("./commands/teach.js")).teach));

  withTask(program.command("chat"), "model")
    .description("type goals one after another, in one browser")
    .action(lazy(async () => (await import("./commands/chat.js")).chat));

  withTask(program.command("studio"), "model")
    .description("serve a local page for looking at skills and running them")
    .option("--port <n>", "on the loopback address (default: any that is free)", count)
    .action(lazy(async () => (await import("./commands/studio.js")).studio));

  program
    .command("settle")
    .description("say what became of an uncertain run, once you have looked in the app")
    .argument("<key>", "from the run's message, or the results file")
    .addArgument(new Argument("<fate>").choices(["done", "not-done"]))
    .action(lazy(async () => (await import("./commands/settle.js")).settle));

  program
    .command("eval")
    .description("run a batch or an experiment, and write its report; run it again to resume")
    .argument("<file>", "a module whose default export is a Batch of preact-sdk/eval, which these options override")
    .option("--folder <dir>", "where results go")
    .option("--tasks <ids>", "with commas between", list)
    .option("--profiles <names>", 'with commas between; "clean" is no perturbation', list)
    .option("--seeds <numbers>", "with commas between", (text) => list(text).map(Number))
    .option("--sample <n>", "how many profiles each task draws for each seed", count)
    .option("--workers <n>", "how many runs go at once", count)
    .option("--repeat <id>", "do only this run of manifest.jsonl again")
    .action(lazy(async () => (await import("./commands/eval.js")).evaluate));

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
    .command("diff")
    .description("show what changed between two versions")
    .argument("<id>")
    .argument("[from]", "default: the one that the other was made from", count)
    .argument("[to]", "default: the newest", count)
    .action(lazy(async () => (await skillCommands()).diff));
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
    .description("write skills as JSON, for import elsewhere, or one as a Playwright test")
    .argument("[ids...]", "default: all")
    .option("-o, --out <file>", "default: standard output")
    .option("--playwright", "write a plain Playwright test")
    .option("-p, --param <name=value>", "a value for the test; repeatable", collect)
    .option("--start <url>", "the page that the test opens (default: the skill's origin)")
    .action(lazy(async () => (await skillCommands()).exportSkills));
  skills
    .command("import")
    .description("add the skills of an export, as drafts")
    .argument("<file>")
    .option("--trust", "keep their statuses")
    .action(lazy(async () => (await skillCommands()).importSkills));

  withTask(program.command("mcp"), "model")
    .description("serve skills to an MCP client, on standard input and output")
    .option("--yes", "commit, and move the real mouse, without asking")
    .action(lazy(async () => (await import("./commands/mcp.js")).mcp));

  withBrowser(withValues(program.command("worker")), "model")
    .description("run the rows that are sent to a queue in Postgres")
    .option("--queue <name>", "the queue to take jobs from", "default")
    .action(lazy(async () => (await import("./commands/worker.js")).worker));

  program
    .command("doctor")
    .description("check the store, the browser, keys, adb and the desktop's permissions")
    .action(lazy(async () => (await import("./commands/doctor.js")).doctor));

  return program;
}

/** The flags that `taskOptions` and `context.agent` read. */
function withTask(command: Command, model?: "model"): Command {
  command
    .option("--start <url>", "the page or app to open first")
    .option("--app <origin>", "use this app's skills, as on a staging copy of it")
    .option("--allow <origin>", "another origin that may be visited, as for single sign-on; repeatable", collect);
  return withBrowser(withValues(command), model);
}

function withValues(command: Command): Command {
  return command
    .option("-p, --param <name=value>", "a slot's value; repeatable", collect)
    .option("--secret <name=VARIABLE>", "a slot's value from the environment, never shown or stored", collect)
    .option("--check <json|file>", "how to verify the task; a new skill keeps it");
}

function withBrowser(command: Command, model?: "model"): Command {
  if (model) {
    command
      .option("--model <provider[:id]>", "anthropic, openai, gemini or local, to learn and to heal")
      .option("--base-url <url>", "the server of --model, such as http://127.0.0.1:11434/v1");
  }
  return command
    .option("--headed", "show the browser")
    .option("--storage-state <file>", "a signed-in session, as Playwright saves one");
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function list(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}
