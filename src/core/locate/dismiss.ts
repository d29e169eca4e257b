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
  // The same in German, French, Spanish, Portuguese, Italian, Dutch, Chinese and Japanese.
  /^((alle )?ablehnen|nicht (jetzt|zulassen)|jetzt nicht|nein,? danke|(vielleicht )?später|schließen|abbrechen)$/i,
  /^((tout )?refuser|ne pas autoriser|pas maintenant|non,? merci|plus tard|fermer)$/i,
  /^(rechazar( todo)?|no permitir|ahora no|no,? gracias|más tarde|cerrar|cancelar)$/i,
  /^(não permitir|agora não|não,? obrigad[oa]|mais tarde|fechar|non ora|no,? grazie|più tardi|chiudi)$/i,
  /^(niet nu|nee,? bedankt|sluiten|annuleren|不允许|以后再说|稍后|关闭|取消|許可しない|後で|今はしない|閉じる|キャンセル)$/i,
];
const ACCEPTING =
  /^(ok(ay)?|got it|(i )?(accept|agree|understand)( all)?( cookies)?|allow( all)?( cookies)?|continue)$/i;

/** Words that agree to something wherever they stand in a label, unless the label is a declining one. */
const AGREEING: readonly RegExp[] = [
  /\b(yes|ok(ay)?|accept|agree|allow|enable|turn on|continue|confirm|install|update|upgrade|buy|shop|subscribe|join|start|try|claim|get)\b/i,
  // In the other languages above: the words for yes, and then the stems of the verbs.
  /^(ja|oui|s[iíì]|sim)(?!\p{L})|同意|允许|接受|确[定认]|购买|安装|订阅|はい|許可|承諾|購入|インストール/iu,
  /\b(akzept|zustimm|einverstand|zulass|erlaub|kauf|a[bc]+on+|ac+e[pti]|autoris|achet|permit|compra|acquist|(ac)?consent|concord|akkoord|toesta|kopen|su[bs]+cri|instal|a[ck]tiv|attiv)/i,
];

export interface WayOut {
  button: ScreenElement;
  /** Taking it means agreeing to something. */
  accepts: boolean;
}

export function mayAgree(button: ScreenElement): boolean {
  return !isDeclining(button) && AGREEING.some((wording) => says(button, wording));
}

/** What marks a notice as one about tracking, which is no part of any task. */
export const COOKIES = /\bcookies?\b/i;

/** Whether pressing it answers a notice, one way or the other. */
export function isAnswer(element: ScreenElement): boolean {
  return PRESSABLES.has(element.role) && (isDeclining(element) || says(element, ACCEPTING));
}

export function isDeclining(element: ScreenElement): boolean {
  return DECLINING.some((wording) => says(element, wording));
}

/** The best way out of a dialog. */
export function wayOut(tree: Tree, dialog: ScreenElement): WayOut | undefined {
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
