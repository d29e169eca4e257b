// The tools for skills that exist: search, describe and run.
import * as z from "zod";
import { wordsOf } from "../../core/locate/similarity.js";
import { PreactError, type SkillEntry } from "../../index.js";
import { describeSkill, requireSkill } from "../tools/describe.js";
import type { SkillTool } from "../tools/index.js";
import { toolOf } from "../tools/tool.js";
import { confirmed, type Desk, dataAnswer, resultAnswer } from "./desk.js";

const MAX_RESULTS = 20;
const AWAITING_APPROVAL: ReadonlySet<string> = new Set(["draft", "probation"]);

const id = z.string().describe("From search_skills.");

export function addSkillTools(desk: Desk): void {
  const { server, agent, defaults } = desk;
  const toolFor = async (id: string): Promise<SkillTool> =>
    toolOf(agent, await requireSkill(agent.skills, id), defaults);

  server.registerTool(
    "search_skills",
    {
      description: "Finds stored skills by their words, best first. Check that a skill's goal is really the task.",
      inputSchema: z.object({ query: z.string().max(2000).default("").describe("The task, or nothing for all.") }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ query }) => {
      const all = await agent.skills.list();
      const inService = all.filter(({ status }) => status === "active" || AWAITING_APPROVAL.has(status));
      const found = search(inService, query);
      const skills = found.slice(0, MAX_RESULTS).map((skill) => summaryOf(toolOf(agent, skill, defaults)));
      return dataAnswer({ skills, total: found.length });
    },
  );

  server.registerTool(
    "describe_skill",
    {
      description: "Gives a skill's steps, how far it is trusted, and the JSON Schema of its params.",
      inputSchema: z.object({ id }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ id }) => {
      const tool = await toolFor(id);
      return dataAnswer({ ...summaryOf(tool), outline: describeSkill(tool.skill) });
    },
  );

  server.registerTool(
    "run_skill",
    {
      description: "Replays a skill with these values. The user is asked first if it changes anything.",
      inputSchema: z.strictObject({
        id,
        params: z.record(z.string(), z.unknown()).default({}).describe("As the skill's inputSchema says."),
        start: z.string().optional().describe("The page to begin at, if not the skill's own start."),
        key: z.string().min(1).optional().describe("Calls with the same key commit at most once. Give one to retry."),
        confirmed,
      }),
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false },
    },
    ({ id, params, start, key, confirmed }, context) =>
      desk.inTurn(context, async () => {
        desk.checkFree();
        const tool = await toolFor(id);
        const { skill, isReplayable, commits } = tool;
        // A model's word approves nothing: that takes a person, whom only some clients can reach.
        if (!isReplayable && !(AWAITING_APPROVAL.has(skill.status) && desk.canAsk(context))) throw unproven(skill);
        if (!isReplayable || (desk.mustConfirm && (commits || desk.usesRealInput))) {
          const lines = [
            isReplayable ? "Run this skill?" : "This skill is unproven. Approve it for good, and run it?",
            `Values: ${JSON.stringify(params)}`,
            `Start: ${JSON.stringify(start ?? tool.start)}`,
            describeSkill(skill),
          ];
          const question = desk.ask(lines.join("\n"), context, confirmed);
          if (question) return question;
        }
        if (!isReplayable) await agent.skills.approve(id, skill.version);
        return resultAnswer(await tool.execute(params, { start, key, signal: context.mcpReq.signal }));
      }),
  );
}

function summaryOf({ skill: { id, status }, description, start, inputSchema }: SkillTool): object {
  return { id, status, description, start, inputSchema };
}

/** This only proposes, to a client that can search again, so shared words are enough. Rare ones count for more. */
function search(skills: SkillEntry[], query: string): SkillEntry[] {
  const stems = new Set(wordsOf(query).map((word) => word.replace(/s$/, "")));
  if (stems.size === 0) return skills;
  const scored = skills.map((skill) => {
    const words = wordsOf([skill.app, ...skill.phrasings.map(({ text }) => text)].join(" "));
    return { skill, words, score: 0 };
  });
  for (const stem of stems) {
    const plural = `${stem}s`;
    const having = scored.filter(({ words }) => words.includes(stem) || words.includes(plural));
    for (const each of having) each.score += 1 / having.length;
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill);
}

function unproven({ id, version, status, reason }: SkillEntry): PreactError {
  const advice = `Teach it again with a check, or have the user review it and run: preact-sdk skills approve ${id} ${version}`;
  return new PreactError("no_skill", `Skill ${id} is not replayed, as its status is ${status} (${reason}). ${advice}`);
}
