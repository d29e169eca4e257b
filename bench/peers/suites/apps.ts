// The real apps of `bench/apps`, each in the version that its skills are learned on.
import { isDeepStrictEqual } from "node:util";
import type { Page } from "playwright-core";
import { secret } from "preact-sdk";
import type { App, Running, Task, Values } from "../../apps/app.js";
import { django } from "../../apps/django.js";
import { nodeRed } from "../../apps/node-red.js";
import { playScript } from "../../apps/script.js";
import { type Gesture, locatorOf, standIn } from "../../apps/stand-in.js";
import { swaggerUi } from "../../apps/swagger-ui.js";
import { tiddlywiki } from "../../apps/tiddlywiki.js";
import { todomvc } from "../../apps/todomvc.js";
import type { Job, Step, Suite } from "../job.js";

interface Traits extends Pick<Job, "isAnimated"> {
  /** What the app shows once its server has answered. A script and a peer wait for it, as replay does. */
  confirmation?: string;
}

export const apps = [
  suiteOf(nodeRed, /Rename the flow/, { isAnimated: true, confirmation: ':text("Successfully deployed")' }),
  suiteOf(tiddlywiki, /Rename the tiddler/, { isAnimated: true }),
  suiteOf(django, /Set the email address/, { confirmation: ".messagelist .success" }),
  suiteOf(swaggerUi, /Remove the pet/, { confirmation: ".live-responses-table .response .response-col_status" }),
  suiteOf(todomvc, /Reword the item/, {}),
];

function suiteOf(app: App, usual: RegExp, traits: Traits): Suite {
  return {
    name: app.name,
    weight: 1,
    usual,
    async open({ page, scratch, stack }) {
      const running = stack.use(await app.run({ version: app.versions[0] ?? "", scratch, page }));
      return app.tasks.map((task) => {
        const [taught = {}, unseen = {}] = task.values;
        const job = jobOf(page, running, task, unseen, traits);
        const lesson = jobOf(page, running, task, taught, traits);
        return { name: `${app.name}: ${task.goal}`, job, lesson, rehearsal: job };
      });
    },
  };
}

export function jobOf(page: Page, running: Running, task: Task, values: Values, traits: Traits): Job {
  const gestures = task.gestures(values, page);
  const confirmation = traits.confirmation ? locatorOf(page, traits.confirmation) : undefined;
  let wanted: string[] = [];
  return {
    goal: task.goal,
    start: running.start,
    params: Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, task.secrets?.includes(name) ? secret(value) : value]),
    ),
    doer: standIn(page, () => gestures),
    async script() {
      await playScript(page, running.start, gestures, values);
      await confirmation?.waitFor();
    },
    steps() {
      const steps = gestures.map((gesture) => stepOf(page, gesture, values));
      return confirmation ? [...steps, { does: "wait", at: confirmation }] : steps;
    },
    isAnimated: traits.isAnimated,
    async reset() {
      await running.reset();
      wanted = task.after(await running.facts(), values).sort();
    },
    verify: async () => isDeepStrictEqual((await running.facts()).sort(), wanted),
  };
}

function stepOf(page: Page, gesture: Gesture, values: Values): Step {
  switch (gesture[0]) {
    case "click":
    case "doubleClick":
    case "hover":
      return { does: gesture[0], at: locatorOf(page, gesture[1]) };
    case "fill":
    case "select": {
      const field = locatorOf(page, gesture[1]);
      const at = String(gesture[1]).startsWith("iframe") ? field.contentFrame().getByRole("textbox") : field;
      return { does: gesture[0], at, text: values[gesture[2].slice(1, -1)] ?? gesture[2] };
    }
    case "key":
      return { does: "key", text: gesture[1] };
    default:
      throw new Error(`The peers have no step for ${gesture[0]}.`);
  }
}
