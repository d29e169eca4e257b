// From an element that the doer used to an identity that finds it again, and finds nothing else.
import { fieldBefore, labelOf } from "../locate/labels.js";
import { lookOf } from "../locate/likeness.js";
import { destinationOf, locate } from "../locate/locate.js";
import { ORDER_HINT, orderHints } from "../locate/order.js";
import { dataIn, dataOf, levelsAround } from "../locate/records.js";
import { CHROME, CONTROLS, DIALOGS, FIELDS, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import { STABLE_ATTRIBUTES } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Container, RecordIdentity, Target } from "../skill.js";
import { slotsOf } from "../template.js";
import {
  appearancesAsData,
  appearancesOf,
  attributesOf,
  byValueInAttribute,
  containerOf,
  GENERATED,
  isPickable,
  type Subject,
} from "./appearance.js";
import { withoutBlanks } from "./blanks.js";
import { isLoneCard, recordIdentities, recordsAround } from "./records.js";

const SECTIONS =
  /^(form|group|radiogroup|region|navigation|main|banner|contentinfo|complementary|tabpanel|toolbar|menu|table|list|search|document)$/;

/** Gives nothing when the goal's words do not explain why the doer chose this element over its look-alikes. */
export function identify(subject: Subject): Target | undefined {
  const { tree, element, wording } = subject;
  const isOnly = (target: Target): boolean => picksOnly(tree, target, wording.values, element);
  const base = { role: element.role, within: dialogAround(subject) };
  const appearances = appearancesOf(subject).map((appearance) => ({ ...base, ...appearance }));
  const records = recordIdentities(subject);

  // The "card" around a field and its label is no record, even if the goal has the label's words.
  const isOnlyLabel = ({ has }: RecordIdentity): boolean =>
    TEXT_FIELDS.has(element.role) &&
    has.every(({ text }) => text === labelOf(tree, element)) &&
    appearances.some(isOnly);

  const asData = appearancesAsData(subject).map((appearance) => ({ ...base, ...appearance }));
  const named = [...asData, ...appearances].flatMap((target) => {
    // A card's boundary is a guess, so it is leaned on only where the element needs it or a value names it.
    const isNeeded = (record: RecordIdentity): boolean =>
      !record.depth || (!isOnly(target) && !isOnlyLabel(record)) || isLoneCard(subject, record);
    return records.filter(isNeeded).map((record) => ({ ...target, record }));
  });
  const standalone = appearances.filter(({ name }) => name !== undefined || subject.isRead);
  const plain = isJudgement(subject)
    ? []
    : [...standalone, ...standalone.flatMap((each) => refinements(subject, each))];
  const marked = byValueInAttribute(subject).map((appearance) => ({ ...base, ...appearance }));
  const target = [...named, ...(element.name ? [...plain, ...marked] : [...marked, ...plain])].find(isOnly);
  if (!target) return undefined;
  const hints = { ...hintsFor(tree, element, target), ...orderHints(tree, element, target, wording.values) };
  return withoutBlanks({ ...target, hints });
}

/** Whether the target finds nothing but the element, or another link to the same place. */
export function picksOnly(tree: Tree, target: Target, values: Values, element: ScreenElement | undefined): boolean {
  const [found, ...others] = locate(tree, target, values);
  const isSameLink =
    found?.role === "link" && destinationOf(found) !== undefined && destinationOf(found) === destinationOf(element);
  return found !== undefined && others.length === 0 && (found === element || isSameLink);
}

/** The elements that have the same role and name, the element among them. */
export function sharesOf(tree: Tree, element: ScreenElement): ScreenElement[] {
  return tree.withRole(element.role).filter(({ name }) => name === element.name);
}

export function hintsFor(tree: Tree, element: ScreenElement, { record, hints: old = {} }: Target): Target["hints"] {
  const hints = STABLE_ATTRIBUTES.flatMap((key): [string, string][] => {
    const value = element.attributes?.[key];
    if (!value || GENERATED.test(value) || value.includes("{")) return [];
    const holders = tree.screen.elements.filter(({ attributes }) => attributes?.[key] === value);
    // In a record, an id or a link is that record's own. Elsewhere, a hint that others share says nothing.
    const isTelling = record
      ? (key === "name" || key === "data-testid") && holders.every(({ name }) => name === element.name)
      : holders.length === 1;
    return isTelling ? [[key, value]] : [];
  });
  // A new label says nothing about whether the texts around it have kept their order.
  const order = Object.entries(old).filter(([key]) => key.startsWith(ORDER_HINT));
  return { ...Object.fromEntries([...hints, ...order]), ...(!record && lookOf(tree, element)) };
}

/** Whether the element is one of several pieces of data, and nothing in the goal says why this one. */
function isJudgement({ tree, element, wording, nameValues, isRead }: Subject): boolean {
  const isNamed = slotsOf(wording.shown(element.name, nameValues)).length > 0 || wording.mentions(element.name);
  if ((isNamed && !isRead && sharesOf(tree, element).length === 1) || tree.closest(element, CHROME)) return false;
  if (/^(option|radio)$/.test(element.role)) return wording.asksForJudgement;

  const marked = tree.closest(element, RECORDS);
  const field = fieldBefore(tree, element);
  if (!marked && field && sharesOf(tree, field).length === 1 && !wording.asksForJudgement) return false;
  const record = marked ?? levelsAround(tree, element).next().value;
  if (!record || (FIELDS.has(element.role) && element.checked === undefined)) return false;
  const isPeer = (other: ScreenElement): boolean =>
    other.role === record.role &&
    other.attributes?.class === record.attributes?.class &&
    tree.subtree(other).some(({ role }) => role === element.role);
  const hasPeers = tree.siblings(record).filter(isPeer).length > 1;
  // A list of one today is a list of several tomorrow.
  if (!hasPeers) return wording.asksForJudgement && marked !== undefined && !isRead && isPickable(tree, element);
  if (wording.asksForJudgement || (CONTROLS.has(element.role) && sharesOf(tree, element).length > 1)) return true;
  return marked !== undefined && dataIn(tree, record).some((each) => /\d/.test(dataOf(each)));
}

/** Ways to tell the element from namesakes that are the app's own, such as the billing and the shipping "City". */
function refinements({ tree, element, wording }: Subject, target: Target): Target[] {
  const sections = tree
    .lineage(element)
    .slice(1)
    .filter(({ role }) => SECTIONS.test(role));
  const label = labelOf(tree, element);
  const headed = recordsAround(tree, element).flatMap(({ record, identity }) => {
    const heading = dataIn(tree, record).find(({ role }) => role === "heading");
    return heading && identity.depth ? [{ ...identity, has: [{ text: wording.shown(heading.name) }] }] : [];
  });
  return [
    ...sections.map((section) => ({ ...target, within: containerOf(tree, section, wording) })),
    ...attributesOf(element).map((attributes) => ({ ...target, attributes })),
    ...headed.map((record) => ({ ...target, record })),
    // The text beside an element that a value names is that element's own, and the next value's will have another.
    ...(label && slotsOf(target.name ?? "").length === 0 ? [{ ...target, label: wording.shown(label) }] : []),
  ];
}

function dialogAround({ tree, element, wording }: Subject): Container | undefined {
  const dialog = tree.closest(element, DIALOGS);
  return dialog && containerOf(tree, dialog, wording);
}
