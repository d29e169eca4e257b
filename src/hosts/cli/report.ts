// Telling a person how a run is going, and how it ended.
import type { Agent, RunResult } from "../../index.js";
import { asCommands } from "../tools/advice.js";
import type { Terminal } from "./terminal.js";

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

/** So that a page's text cannot pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ");
}
