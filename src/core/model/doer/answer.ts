// A model's answer to a question. One that the screen shows becomes a `read`, so that replay gives that day's value.
import { isSourceOf } from "../../compile/worked-out.js";
import type { Session } from "../../doer.js";
import { PreactError } from "../../errors.js";
import { textOf } from "../../locate/labels.js";
import { modalOver } from "../../locate/locate.js";
import type { Tree } from "../../locate/tree.js";
import { squash } from "../../template.js";
import type { Gesture } from "../conversation.js";

const OUTPUT = "answer";

const QUESTION = /^\W*(what|which|who|whose|when|where|why|how|is|are|does|did|tell me)\b|[?？]\s*$/i;
const COMPARISON =
  /\b(most|least|fewest|best|worst|(high|low|larg|small|bigg|cheap|long|short|old|new|earli|lat|great)est|m(ax|in)imum)\b/i;

/** Whether the task asks something, and would end with nothing to show for it. */
export function owesAnswer({ goal, outputs, done }: Session): boolean {
  return QUESTION.test(goal) && Object.keys(outputs).length === 0 && !done.some(({ commit }) => commit);
}

export async function giveAnswer(
  session: Session,
  tree: Tree,
  { text, ifAsked, derived }: Extract<Gesture, { type: "answer" }>,
): Promise<void> {
  if (ifAsked && !owesAnswer(session)) return;
  const wanted = squash(text);
  if (wanted === "" || (OUTPUT in session.outputs && squash(String(session.outputs[OUTPUT])) === wanted)) return;
  // The screen may show today's winner or count, but reading that place again would not find tomorrow's.
  if (derived || COMPARISON.test(session.goal)) return session.answer(OUTPUT, text);
  const showing = tree.screen.elements.filter(
    (each) => squash(textOf(tree, each)) === wanted && !modalOver(tree, each),
  );
  const [only, ...others] = showing
    .filter((each) => !tree.children(each).some((child) => showing.includes(child)))
    .filter((each) => isSourceOf(wanted, session.goal, tree, each));
  if (only && others.length === 0) await session.act({ type: "read", at: { ref: only.ref }, as: OUTPUT });
  else if (only)
    throw new PreactError(
      "invalid_action",
      `That text is in ${others.length + 1} places. Read the one that you mean under the name "${OUTPUT}", then finish.`,
    );
  else await session.answer(OUTPUT, text);
}
