// Doing a task with a model that can only pick among offers.
import * as z from "zod";
import type { Doer, Session } from "../../core/doer.js";
import { PreactError } from "../../core/errors.js";
import { signsOf } from "../../core/locate/signs.js";
import { Tree } from "../../core/locate/tree.js";
import { choose } from "../../core/model/choice.js";
import { Guardrails } from "../../core/model/doer/guardrails.js";
import { Listing } from "../../core/model/doer/listing.js";
import { check } from "../../core/options.js";
import type { Point } from "../../core/screen.js";
import { isBlank, isStale } from "./capture.js";
import type { ChoiceModel } from "./model.js";
import { type Offer, offersOn } from "./offers.js";

export interface ChoiceDoerOptions {
  /** Places to offer by name, in fractions of the screenshot. They need a model that sees pictures. */
  pixelTargets?: Record<string, Point>;
  /** What may be typed, besides the goal's quoted texts and the run's secrets. */
  texts?: string[];
  /** Ends the run at the first choice, with `dry_run` and the choice in its message. Nothing is clicked. */
  dryRun?: boolean;
}

const MAX_STALE = 3;
const DONE: Offer = { label: "Stop, because the task is done" };

const fraction = z.number().min(0).lt(1);
const optionsSchema = z
  .strictObject({
    pixelTargets: z.record(z.string().min(1), z.strictObject({ x: fraction, y: fraction })),
    texts: z.array(z.string()),
    dryRun: z.boolean(),
  })
  .partial();
const modelSchema = z.custom((model) => typeof Object(model).score === "function", "expected a choiceModel()");

export function choiceDoer(model: ChoiceModel, options: ChoiceDoerOptions = {}): Doer {
  check(modelSchema, model, "model for choiceDoer");
  const { pixelTargets = {} } = check(optionsSchema, options, "options for choiceDoer");
  if (model.sees !== "pictures" && Object.keys(pixelTargets).length > 0)
    throw new PreactError(
      "invalid_option",
      `${model.name} is given no pictures, so it cannot choose pixel targets. Use sees: "pictures", or leave them out.`,
    );
  return { run: (session) => work(session, model, options), dryRun: options.dryRun };
}

async function work(session: Session, model: ChoiceModel, options: ChoiceDoerOptions): Promise<void> {
  const guardrails = new Guardrails(session);
  for (let staleCount = 0; staleCount < MAX_STALE;) {
    guardrails.beforeAsking();
    const picture = model.sees === "pictures" ? await session.screenshot() : undefined;
    if (picture && (await isBlank(picture)))
      throw new PreactError("bad_picture", "The screenshot is blank. Check that the app is showing.");
    const tree = Tree.of(await session.observe());
    const { label, action } = await decide(session, model, options, tree, picture);
    if (options.dryRun) throw new PreactError("dry_run", `A dry run, so nothing was done. The model chose: ${label}.`);
    if (!action) return;

    // A choice takes seconds, and holds only for the screen that it was made on.
    const { width, height } = tree.screen.size;
    const point = action.type === "click" && "x" in action.at ? action.at : undefined;
    const hasMoved =
      point && picture
        ? await isStale(picture, await session.screenshot(), { x: point.x / width, y: point.y / height })
        : false;
    // An action by ref is grounded in the screen that was last observed, and refused if its element has gone.
    const isRefused = (error: unknown): true => {
      if (PreactError.is(error, "missed") || PreactError.is(error, "invalid_action")) return true;
      throw error;
    };
    if (!hasMoved) guardrails.beforeActing([{ type: "key", keys: label }], String(signsOf(tree).content));
    const wasStale = hasMoved || (await session.act(action).then(() => false, isRefused));
    staleCount = wasStale ? staleCount + 1 : 0;
  }
  throw new PreactError(
    "doer_stuck",
    `The screen changed under ${MAX_STALE} choices in a row, so none was acted on. Run again once it is still.`,
  );
}

async function decide(
  session: Session,
  model: ChoiceModel,
  { pixelTargets = {}, texts = [] }: ChoiceDoerOptions,
  tree: Tree,
  picture: Uint8Array | undefined,
): Promise<Offer> {
  const { goal, done, secrets, signal } = session;
  const { width, height } = tree.screen.size;
  const quoted = goal.matchAll(/["“]([^"”]+)["”]/g).map(([, text]) => text as string);
  const offers = [
    ...offersOn(tree, [...new Set([...quoted, ...secrets.map((name) => `{${name}}`), ...texts])]),
    ...Object.entries(pixelTargets).map(
      ([name, { x, y }]): Offer => ({
        label: `Click ${name}`,
        action: { type: "click", at: { x: x * width, y: y * height } },
      }),
    ),
    DONE,
  ];
  const soFar = done.map(({ intent }) => `\n- ${intent}`).join("");
  const instructions = `${goal}\nChoose the next action.${soFar && ` Done so far:${soFar}`}`;
  const screen = new Listing().show(tree);
  const index = await choose(
    offers.map(({ label }) => label),
    async (options) => {
      session.report({ modelCalls: 1 });
      const { scores, tokens } = await model.score({ instructions, screen, picture, options }, signal);
      session.report({ ...tokens });
      return scores;
    },
  );
  const offer = offers[index ?? -1];
  if (offer) return offer;
  throw new PreactError(
    "doer_stuck",
    "The model clearly preferred no option, so nothing more was done. Make the goal more exact, or offer more.",
  );
}
