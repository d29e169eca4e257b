// Telling the moves that sign in from the job itself. They commit nothing, and are not needed every time.
import type { Recording } from "../compiler.js";
import { pathOf } from "../locate/conditions.js";
import { locate } from "../locate/locate.js";
import { CONTROLS, isPassword, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { Condition, Step } from "../skill.js";
import { isSetting, slotsUsedBy, targetOf } from "../step.js";
import { slotsOf } from "../template.js";
import { withoutBlanks } from "./blanks.js";
import { identityOnly } from "./conditions.js";
import { intentOf } from "./intent.js";
import { type Move, movesOf } from "./moves.js";
import { besideValues } from "./patterns.js";
import { tidy } from "./tidy.js";
import { Wording } from "./wording.js";

const SIGN_IN =
  /^((sign|log)[ -]?(in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesión|acceder|entrar|accedi|inloggen|войти|登录|ログイン|로그인)$/i;
const SIGN_IN_PATH = /\/(log|sign)[-_]?(in|on)(\.\w+)?\/?$/i;
const CODE = /\b(code|otp|token|passcode)\b/i;
/** Such as the organisation, the user and the password. */
const MAX_FIELDS = 3;

/** Whether the move sends a sign-in form. One that sets a password, or confirms a deed with it, is a commit. */
export function signsIn({ action, element, before }: Move): boolean {
  const [password, ...others] = before.screen.elements.filter(isPassword);
  if (!element || !password?.value || others.length > 0) return false;
  if (action.type === "click" && SIGN_IN.test(element.name)) return element.role !== "checkbox";
  const isEnter = action.type === "key" && action.keys === "Enter";
  if (isEnter && element === password && before.withRole("button").some(({ name }) => SIGN_IN.test(name))) return true;
  const isPress = isEnter || (action.type === "click" && element.role === "button");
  return isPress && isSignInPage(before);
}

/** The first run of moves that signs in: the way to the form, its fields, and a one-time code after it. */
export function signInOf(moves: Move[]): Move[] {
  const press = moves.findIndex(signsIn);
  if (press < 0) return [];
  const formAt = pathOf(moves[press]?.before.screen.location ?? "");
  const leadsUp = ({ action, element, before }: Move): boolean =>
    SIGN_IN.test(element?.name ?? "") ||
    isSignInPage(before) ||
    (pathOf(before.screen.location) === formAt &&
      before.screen.elements.some(isPassword) &&
      (isSetting(action) || TEXT_FIELDS.has(element?.role ?? "")));
  const from = moves.findLastIndex((move, index) => index < press && !leadsUp(move)) + 1;
  const [code, confirmation] = moves.slice(press + 1);
  const fields = code?.before.screen.elements.filter(({ role }) => TEXT_FIELDS.has(role)) ?? [];
  const isSecretCode =
    code?.action.type === "fill" && slotsOf(code.action.text).length > 0 && CODE.test(code.element?.name ?? "");
  const hasCode = isSecretCode && fields.length === 1 && confirmation !== undefined && !isSetting(confirmation.action);
  return moves.slice(from, press + (hasCode ? 3 : 1));
}

/** Wraps the steps that sign in, unless that is all the task is. There is one step for each of the moves. */
export function withSignIn(
  steps: Step[],
  recording: Recording,
  moves: Move[] = tidy(movesOf(recording), recording.goal),
): Step[] {
  const signing = signInOf(moves);
  const [first, last] = [signing[0], signing.at(-1)];
  const isWholeTask = recording.fromStart && signing.length === moves.length;
  if (!first || !last || isWholeTask || steps.length !== moves.length) return steps;
  const from = moves.indexOf(first);
  const [opener, ...rest] = steps.slice(from, from + signing.length) as [Step, ...Step[]];

  // The job's own form may have an "Email" field too, so the sign-in is known by all of its first screen.
  const marks = rest.flatMap((step): Condition[] => {
    const target = targetOf(step);
    return target && locate(first.before, target, recording.values).length === 1
      ? [{ is: "shown", target: identityOnly(target) }]
      : [];
  });
  const body = [withoutBlanks({ ...opener, before: [...(opener.before ?? []), ...marks] }), ...rest];
  const signIn = { type: "signIn" as const, steps: body };
  const signedIn = accountShown(last.after, body, recording);
  return steps.toSpliced(
    from,
    body.length,
    withoutBlanks({ type: signIn.type, intent: intentOf(signIn), steps: body, signedIn }),
  );
}

/** Where the app says who is signed in, in the words that were typed. */
function accountShown(tree: Tree, body: Step[], { values, secrets }: Recording): Condition[] {
  const used = slotsUsedBy(body);
  const wording = new Wording(
    "",
    Object.fromEntries(Object.entries(values).filter(([name]) => used.has(name))),
    secrets,
  );
  return tree.screen.elements
    .filter(
      (element) =>
        !tree.closest(element, RECORDS) && (CONTROLS.has(element.role) || /^(text|heading)$/.test(element.role)),
    )
    .map(({ role, name }) => ({ role, name: wording.shown(name) }))
    .filter(({ name }) => slotsOf(name).length > 0)
    .slice(0, 1)
    .map(({ role, name }) => ({ is: "shown", target: { role, name: besideValues(name) } }));
}

function isSignInPage({ screen }: Tree): boolean {
  const fields = screen.elements.filter(({ role }) => TEXT_FIELDS.has(role));
  return SIGN_IN_PATH.test(pathOf(screen.location)) && fields.length > 0 && fields.length <= MAX_FIELDS;
}
