// One skill as a tool.
import * as z from "zod";
import { appOf } from "../../core/apps.js";
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { allSteps } from "../../core/step.js";
import type { Agent, Params, RunOptions, SkillEntry } from "../../index.js";
import { type Defaults, defaultsIn } from "./defaults.js";
import { refusalOf, type ToolResult, toolResultOf } from "./result.js";

export interface SkillTool {
  /** The skill's id, cut to what every vendor takes. */
  name: string;
  description: string;
  /** JSON Schema. Secrets, and values that the host gave, are left out. */
  inputSchema: { type: "object"; [keyword: string]: unknown };
  /** It may change something. A tool that does not is stopped before any commit. */
  commits: boolean;
  isReplayable: boolean;
  /** Where a call begins, unless it is told otherwise. */
  start: string;
  skill: SkillEntry;
  /** Input that does not fit the schema gives a failed result, so that a model can correct it. */
  execute(input: unknown, options?: CallOptions): Promise<ToolResult>;
}

export type CallOptions = Pick<RunOptions, "start" | "key" | "signal" | "beforeCommit">;

const MAX_NAME_LENGTH = 64;
/** An id's random end is what keeps it apart from others. */
const ID_END_LENGTH = 7;

const TYPES = {
  text: z.string(),
  // As text, a figure keeps its leading zeros and its currency.
  number: z.union([z.string(), z.number()]),
  list: z.array(z.string()),
};

export function toolOf(agent: Agent, skill: SkillEntry, defaults: Defaults): SkillTool {
  const { app, status, outputs } = skill;
  const goal = skill.phrasings[0]?.text ?? "";
  const options = defaultsIn(app, goal, defaults);
  const start = options.start ?? startOf(skill);
  const fields = Object.entries(skill.params).flatMap(([name, { type }]) =>
    type === "secret" || Object.hasOwn(options.params ?? {}, name) ? [] : [[name, TYPES[type]]],
  );
  const schema = z.strictObject(Object.fromEntries(fields));
  const { $schema, ...inputSchema } = z.toJSONSchema(schema);
  const commits = mayCommit(skill);
  const sentences = [
    `${goal} (in ${app}).`,
    outputs.length > 0 && `It gives: ${outputs.join(", ")}.`,
    commits ? 'It makes changes. If the status is "uncertain", do not call it again.' : "It changes nothing.",
  ];

  async function execute(input: unknown, call: CallOptions = {}): Promise<ToolResult> {
    try {
      const params = { ...(check(schema, input, "input") as Params), ...options.params };
      if (call.start !== undefined && appOf(call.start) !== appOf(start))
        throw new PreactError("invalid_option", `This skill is for ${appOf(start)}. Give a start there, or none.`);
      const { key, signal, beforeCommit = commits ? undefined : () => false } = call;
      const run = { ...options, params, start: call.start ?? start, key, signal, beforeCommit };
      return toolResultOf(await agent.run(goal, run));
    } catch (error) {
      return refusalOf(error);
    }
  }

  return {
    name: nameOf(skill.id),
    description: sentences.filter(Boolean).join(" "),
    inputSchema: { ...inputSchema, type: "object" },
    commits,
    isReplayable: status === "active" || (status === "probation" && (skill.verify ?? options.verify) !== undefined),
    start,
    skill,
    execute,
  };
}

export function mayCommit({ steps }: SkillEntry): boolean {
  return allSteps(steps).some(({ commit, type }) => commit || /^(call|tool|ask)$/.test(type));
}

export function startOf({ app, start = "" }: SkillEntry): string {
  return app + start;
}

function nameOf(id: string): string {
  const name = id.replace(/^\d/, "_$&");
  if (name.length <= MAX_NAME_LENGTH) return name;
  return name.slice(0, MAX_NAME_LENGTH - ID_END_LENGTH) + name.slice(-ID_END_LENGTH);
}
