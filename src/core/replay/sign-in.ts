// Signing in only when the app asks: at the start, or when the session ends halfway.
import { isUrl } from "../apps.js";
import { compile } from "../compile/compile.js";
import { describeCondition } from "../compile/intent.js";
import { movesOf } from "../compile/moves.js";
import { signsIn, withSignIn } from "../compile/sign-in.js";
import type { Recording } from "../compiler.js";
import { digest } from "../digest.js";
import type { Candidate } from "../gate.js";
import { holds } from "../locate/conditions.js";
import { sceneOf } from "../locate/watch.js";
import type { Params } from "../params.js";
import { asType } from "../recall/bind.js";
import { usableVersions } from "../recall/versions.js";
import type { Attempt } from "../run/attempt.js";
import { plainValues } from "../secret.js";
import type { Skill, Step } from "../skill.js";
import { allSteps, slotsUsedBy } from "../step.js";
import type { Catalogue } from "../store.js";
import { fill } from "../template.js";
import { StepError } from "./failure.js";
import { Script } from "./script.js";
import { canTake } from "./ways.js";

export type Lesson = Candidate["lessons"][number];
type SignIn = Extract<Step, { type: "signIn" }>;

export class SignedOut extends StepError {
  constructor() {
    super("refused", "The app asks to sign in again and again. Check the account.", {}, false);
  }
}

/** Whom each executor last signed in as, by app. */
const sessions = new WeakMap<object, Map<string, string>>();
const lenders = new WeakMap<Catalogue, Skill[]>();

function signInOf(steps: Step[]): SignIn | undefined {
  return allSteps(steps).find((step) => step.type === "signIn");
}

/** The sign-in of another proven skill of the app, if this one has none and the host has given what it takes. */
export function borrowSignIn(
  catalogue: Catalogue,
  skill: Skill,
  given: Params,
): { step: Step; params: Params } | undefined {
  if (signInOf(skill.steps)) return undefined;
  const known =
    lenders.get(catalogue) ??
    usableVersions(
      catalogue.skills.filter(({ skill }) => signInOf(skill.steps)),
      false,
    ).map(({ skill }) => skill);
  lenders.set(catalogue, known);
  for (const lender of known.filter(({ app }) => app === skill.app)) {
    const step = signInOf(lender.steps) as SignIn;
    const names = [...slotsUsedBy([step])];
    // A name that the skill has a use of its own for does not mean the account.
    if (!names.every((name) => Object.hasOwn(given, name) && !Object.hasOwn(skill.params, name))) continue;
    return {
      step,
      params: Object.fromEntries(names.map((name) => [name, asType(given[name] ?? "", lender.params[name])])),
    };
  }
  return undefined;
}

/** Throws `SignedOut` if what has stopped a step is the app's sign-in form. */
export async function checkSignedIn({ run, values }: Attempt, script: Script): Promise<void> {
  const signIn = signInOf(script.steps) ?? script.borrowedSignIn;
  if (signIn?.type !== "signIn" || script.isInside("signIn") || run.journal.has("unknown")) return;
  if (canTake(signIn.steps, sceneOf(await run.surface.observe(), values))) throw new SignedOut();
}

/** Signs in, and takes the script and the app back to just after the last commit. */
export async function signInAgain(
  attempt: Attempt,
  script: Script,
  play: (script: Script) => Promise<void>,
): Promise<void> {
  const { stored } = script;
  const signIn = (signInOf(script.steps) ?? script.borrowedSignIn) as Step;
  const only = new Script({ ...stored, skill: { ...stored.skill, steps: [signIn] } });
  try {
    await play(only);
  } catch (error) {
    // The doer could not hand back to a step that is not the script's.
    throw error instanceof StepError
      ? new StepError(error.code, `Signing in again failed. ${error.message}`, {}, false)
      : error;
  }
  await beginAgain(attempt, script);
}

/** The sign-in that a doer's takeover amounts to, for a skill that has none. */
export function signInTaught({ run }: Attempt, script: Script, taken: Recording): Lesson | undefined {
  if (signInOf(script.program) || !movesOf(taken).some(signsIn)) return undefined;
  // The account may be among the host's values that the skill has had no use for so far.
  const recording = { ...taken, values: { ...plainValues(run.options.params ?? {}), ...taken.values } };
  const steps = withSignIn(compile(recording).steps, recording);
  return steps.length === 1 && steps[0]?.type === "signIn" ? { steps, recording } : undefined;
}

export async function adoptSignIn(attempt: Attempt, script: Script, lesson: Lesson): Promise<void> {
  const signIn = lesson.steps[0] as SignIn;
  const given = attempt.run.options.params ?? {};
  for (const name of slotsUsedBy([signIn])) if (given[name] !== undefined) attempt.params[name] ??= given[name];
  noteSession(attempt, signIn);
  script.prepend(signIn);
  script.lessons.push(lesson);
  await beginAgain(attempt, script);
}

async function beginAgain({ run }: Attempt, script: Script): Promise<void> {
  script.rewind();
  const location = script.checkpoint.location ?? run.options.start ?? run.firstLocation;
  if (location !== undefined && isUrl(location)) await run.perform({ type: "open", target: location });
}

export function noteSession(attempt: Attempt, step: SignIn): void {
  sessionsOf(attempt).set(attempt.run.home, accountOf(attempt, step));
}

/** A session that is open already must not pass for that of the account which the run names. */
export async function checkSession(attempt: Attempt, step: SignIn): Promise<void> {
  const { run, values } = attempt;
  const scene = step.signedIn && sceneOf(await run.surface.watched(), values);
  const unmet = scene && step.signedIn?.find((condition) => !holds(condition, scene));
  const last = sessionsOf(attempt).get(run.home);
  if (scene ? !unmet : last === undefined || last === accountOf(attempt, step)) return;
  const expected = unmet && fill(describeCondition(unmet), values);
  const problem = "The app is signed in to another account than the one that this run names. Sign out first.";
  throw new StepError("condition_failed", problem, { expected }, false);
}

function accountOf({ paramValues }: Attempt, step: SignIn): string {
  return digest([...slotsUsedBy([step])].flatMap((name) => paramValues[name] ?? []));
}

function sessionsOf({ run }: Attempt): Map<string, string> {
  const [executor = run] = run.settings.executors.values();
  const known = sessions.get(executor) ?? new Map<string, string>();
  sessions.set(executor, known);
  return known;
}
