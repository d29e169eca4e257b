// Choosing the button that gets rid of an interruption while agreeing to the least.
import type { ScreenElement } from "../screen.js";
import { PRESSABLES } from "./roles.js";
import type { Tree } from "./tree.js";

/** Most declining first. Whole labels only: "Cancel subscription" and "Close account" are not ways out. */
const DECLINING: readonly RegExp[] = [
  /^((reject|decline|deny|refuse)( all)?( optional| non-essential)?( cookies)?|(do not|don['’]t) (allow|accept|agree))$/i,
  /^((use |accept )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?|continue without (accepting|agreeing))$/i,
  /^(no|no,? thank(s| you)|not (now|interested)|(maybe |remind me |ask me )?later|skip( for now| tour)?)$/i,
  /^((close|dismiss)( (this )?(dialog|banner|window|popup|message|modal|notice))?|cancel|[x×✕✖])$/i,
];
const ACCEPTING =
  /^(ok(ay)?|got it|(i )?(accept|agree|understand)( all)?( cookies)?|allow( all)?( cookies)?|continue)$/i;

/** What marks a notice as one about tracking, which is no part of any task. */
export const COOKIES = /\bcookies?\b/i;

/** Whether pressing it answers a notice, one way or the other. */
export function isAnswer(element: ScreenElement): boolean {
  return PRESSABLES.has(element.role) && (isDeclining(element) || says(element, ACCEPTING));
}

export function isDeclining(element: ScreenElement): boolean {
  return DECLINING.some((wording) => says(element, wording));
}

/** The best way out of a dialog, and whether taking it means agreeing to something. */
export function wayOut(tree: Tree, dialog: ScreenElement): { button: ScreenElement; accepts: boolean } | undefined {
  const buttons = tree.subtree(dialog).filter(({ role, disabled }) => PRESSABLES.has(role) && !disabled);
  for (const wording of [...DECLINING, ACCEPTING]) {
    const button = buttons.find((each) => says(each, wording));
    if (button) return { button, accepts: wording === ACCEPTING };
  }
  return undefined;
}

function says({ name }: ScreenElement, wording: RegExp): boolean {
  return wording.test(name.replace(/[.!]$/, ""));
}
