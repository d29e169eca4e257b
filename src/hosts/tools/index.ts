/**
 * Skills as typed tools, for any framework that calls tools.
 * @module preact-sdk/tools
 */
import type { Agent } from "../../index.js";
import type { Defaults } from "./defaults.js";
import { type SkillTool, toolOf } from "./tool.js";

/** A tool for each skill that may be replayed now. */
export async function skillTools(agent: Agent, defaults: Defaults = {}): Promise<SkillTool[]> {
  const skills = await agent.skills.list();
  return skills.map((skill) => toolOf(agent, skill, defaults)).filter(({ isReplayable }) => isReplayable);
}

export type { TaskOptions } from "./defaults.js";
export type { ToolResult } from "./result.js";
export type { CallOptions } from "./tool.js";
export type { Defaults, SkillTool };
