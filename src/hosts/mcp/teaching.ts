// The tools with which the client does a task itself. Those that act are the ones that any model gets.
import { fromJsonSchema, type ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { appOf } from "../../core/apps.js";
import { Toolbox } from "../../core/model/doer/tools.js";
import { check, checkRun } from "../../core/options.js";
import { plainValues } from "../../core/secret.js";
import { checkSchema } from "../../core/skill.js";
import { fill } from "../../core/template.js";
import { type Check, type Gesture, PreactError, type Reply, type RunResult } from "../../index.js";
import { defaultsIn } from "../tools/defaults.js";
import { toolResultOf } from "../tools/result.js";
import { type Answer, confirmed, type Desk, resultAnswer } from "./desk.js";
import { Lesson } from "./lesson.js";

const CHECK_HELP = `What is true only once the task is done, with {slots} for the values. It proves the skill, and verifies every replay.
On the final screen: {"is":"shown","target":{"role":"cell","name":"{name}"}}.
From the app's API: {"is":"http","path":"/api/customers?name={name}","json":[{"city":"{city}"}]}.
Several: {"is":"all","of":[…]}. With no check, the user has to approve the skill.`;

const task = z.strictObject({
  goal: z.string().describe('With a {slot} for each value that will vary, as in "Add customer {name} in {city}".'),
  params: z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string())])).default({}),
  start: z.string().min(1).describe("The URL or app to open first."),
  check: z.looseObject({ is: z.string() }).optional().describe(CHECK_HELP),
  confirmed,
});

export function addTeachingTools(desk: Desk): void {
  const { server, agent, defaults } = desk;
  const annotations = { readOnlyHint: false, destructiveHint: true };

  async function advance(reply: Reply | undefined, context: ServerContext): Promise<Answer> {
    const { lesson } = desk;
    if (!lesson) throw new PreactError("invalid_action", "No task is being taught. Begin one with teach_task.");
    try {
      const turn = await lesson.next(reply, context.mcpReq.signal);
      if ("result" in turn) return resultAnswer({ ...toolResultOf(turn.result), next: whatNext(turn.result) });
      return { content: [{ type: "text", text: turn.text }], isError: turn.hasFailed };
    } finally {
      if (lesson.isOver) desk.lesson = undefined;
    }
  }

  const answer = (context: ServerContext, gestures: Gesture[], isFull = false): Promise<Answer> =>
    desk.inTurn(context, () => advance({ text: "", calls: [{ gestures }], isFull }, context));

  server.registerTool(
    "teach_task",
    {
      description:
        "Begins a task that you really do once, with act, so that it becomes a skill. It gives the first screen. If a skill has this goal already, that is replayed, and you get the screen only where it needs repair.",
      inputSchema: task,
      annotations,
    },
    ({ goal, params: given, start, check: proposed, confirmed }, context) =>
      desk.inTurn(context, async () => {
        desk.checkFree();
        if (agent.platforms[0] === "web") check(z.url({ protocol: /^https?$/ }), start, "start");
        const options = defaultsIn(appOf(start), goal, defaults);
        const verify = options.verify ?? (proposed && checkOf(proposed));
        const run = { ...options, start, params: { ...given, ...options.params }, verify };
        checkRun(goal, run);
        if (desk.mustConfirm) {
          const wish = JSON.stringify(fill(goal, plainValues(run.params)));
          const message = `Let the assistant do this, and whatever it commits on the way?\nTask: ${wish}\nValues: ${JSON.stringify(given)}\nStart: ${JSON.stringify(start)}`;
          const question = desk.ask(message, context, confirmed);
          if (question) return question;
        }
        desk.lesson = new Lesson(agent, goal, run);
        return advance(undefined, context);
      }),
  );

  for (const { name, description, parameters } of new Toolbox({ tools: [], surfaces: [] }, false).specs) {
    server.registerTool(
      name,
      { description: `After teach_task. ${description}`, inputSchema: fromJsonSchema(parameters), annotations },
      (args, context) => answer(context, [{ type: "function", name, args }]),
    );
  }
  server.registerTool(
    "observe",
    {
      description: "After teach_task. Gives the whole screen again, where act gives only what has changed.",
      inputSchema: z.object({}),
      annotations: { readOnlyHint: true },
    },
    (_, context) => answer(context, [], true),
  );
  server.registerTool(
    "finish",
    {
      description: "After teach_task. Ends a task that is done, and keeps it as a skill.",
      inputSchema: z.object({}),
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    (_, context) => answer(context, [{ type: "finish" }]),
  );
}

/** A check of a file would let the client ask about any file of this computer. */
function checkOf(proposed: unknown): Check {
  const readsFile = (each: Check): boolean =>
    each.is === "file" || ("of" in each ? each.of.some(readsFile) : each.is === "not" && readsFile(each.check));
  const schema = checkSchema.refine((each) => !readsFile(each), "a client may not check files");
  return check(schema, proposed, "check");
}

function whatNext({ status, skill }: RunResult): string | undefined {
  if (status !== "succeeded" || !skill || skill.status === "rejected") return undefined;
  const approval = skill.status === "draft" ? " It is a draft, which the user has to approve first." : "";
  return `From now on, call run_skill with the id ${skill.id} and new params.${approval}`;
}
