// Telling a person how a run is going, and how it ended.
import type { Agent, ErrorCode, RunResult } from "../../index.js";
import { asCommands } from "../tools/advice.js";
import type { Context } from "./context.js";
import { EXIT } from "./exit.js";
import type { Terminal } from "./terminal.js";

/** Any other run would fail in the same way. */
export const SETUP_FAULTS: ReadonlySet<ErrorCode | undefined> = new Set([
  "missing_param",
  "missing_dependency",
  "missing_key",
  "missing_tool",
  "no_browser",
  "no_device",
  "no_desktop",
  "permission_denied",
]);

export function narrate(agent: Agent, terminal: Terminal): void {
  if (terminal.isJson) return;
  agent.on("step", ({ intent, commit }) => terminal.say(`  ${oneLine(intent)}${commit ? " [commit]" : ""}`));
  agent.on("drift", ({ code }) => terminal.say(`  The app no longer fits the skill (${code}).`));
}

export function describeResult({
  status,
  verified,
  mode,
  modelCalls,
  skill,
  outputs,
  error,
  notes,
}: RunResult): string {
  const how = `${verified ? "verified" : "not verified"}, ${mode}, model calls: ${modelCalls}`;
  const lines = [
    error ? `${status} (${error.code}): ${asCommands(error.message)}` : `succeeded (${how})`,
    ...Object.entries(outputs).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    skill && `Skill: ${skill.id} v${skill.version} (${skill.status})`,
    ...notes.filter((note) => !error?.message.includes(note)).map((note) => `Note: ${asCommands(note)}`),
  ];
  return lines.filter(Boolean).join("\n");
}

export function exitCodeOf({ signal }: Context, results: RunResult[], pending = 0): number {
  if (results.some(({ status }) => status === "uncertain")) return EXIT.uncertain;
  if (pending === 0 && results.every(({ status }) => status === "succeeded")) return EXIT.ok;
  if (signal.aborted) return EXIT.interrupted;
  const isSetup = results.every(({ error }) => SETUP_FAULTS.has(error?.code) && error?.commits.length === 0);
  return isSetup ? EXIT.misuse : EXIT.failed;
}

/** So that a page's text cannot pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ");
}
