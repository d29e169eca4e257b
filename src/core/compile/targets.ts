// From an element that the doer used to an identity that finds it again, and finds nothing else.
import { columnOf, labelOf, titleOf } from "../locate/labels.js";
import { destinationOf, locate } from "../locate/locate.js";
import { dataIn, dataOf, fieldOf, levelsAround } from "../locate/records.js";
import { CHROME, CONTROLS, DIALOGS, FIELDS, LISTS, RECORDS } from "../locate/roles.js";
import { STABLE_ATTRIBUTES } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Container, RecordIdentity, Target } from "../skill.js";
import { anyNumbers, slotsOf } from "../template.js";
import type { Wording } from "./wording.js";

/** How many nested containers may be the card that an element belongs to. */
const MAX_DEPTH = 3;
const GENERATED = /\d|^:|^[a-f]{6,}$/i;
const SECTIONS =
  /^(form|group|radiogroup|region|navigation|main|banner|contentinfo|complementary|tabpanel|toolbar|menu|table|list|search|document)$/;

export interface Subject {
  tree: Tree;
  element: ScreenElement;
  wording: Wording;
  /** The values that may stand in the element's own name. */
  nameValues: Values;
  /** Its text is what is wanted, so that cannot identify it. */
  isRead?: boolean;
}

/** Gives nothing when the goal's words do not explain why the doer chose this element over its look-alikes. */
export function identify(subject: Subject): Target | undefined {
  const { tree, element, wording } = subject;
  const isOnly = (target: Target): boolean => {
    const [found, ...others] = locate(tree, target, wording.values);
    const isSameLink =
      found?.role === "link" && destinationOf(found) !== undefined && destinationOf(found) === destinationOf(element);
    return others.length === 0 && (found === element || isSameLink);
  };
  const base = { role: element.role, within: dialogAround(subject) };
  const appearances = appearancesOf(subject).map((appearance) => ({ ...base, ...appearance }));
  const records = recordIdentities(subject);

  const named = appearances.flatMap((target) => {
    // A card's boundary is a guess, so it is leaned on only where the element needs it or a value names it.
    const isNeeded = (record: RecordIdentity): boolean =>
      !record.depth || !isOnly(target) || (record.depth === 1 && !FIELDS.has(element.role) && isCard(subject, record));
    return records.filter(isNeeded).map((record) => ({ ...target, record }));
  });
  const standalone = appearances.filter(({ name }) => name !== undefined || subject.isRead);
  const plain = isJudgement(subject)
    ? []
    : [...standalone, ...standalone.flatMap((each) => refinements(subject, each))];
  const target = [...named, ...plain].find(isOnly);
  return target && withoutBlanks({ ...target, hints: hintsFor(tree, element, target) });
}

/** The elements that have the same role and name, the element among them. */
export function sharesOf(tree: Tree, element: ScreenElement): ScreenElement[] {
  return tree.withRole(element.role).filter(({ name }) => name === element.name);
}

/** What may be the element's record, the likeliest first. */
export function recordsAround(
  tree: Tree,
  element: ScreenElement,
): { record: ScreenElement; identity: RecordIdentity }[] {
  if (tree.closest(element, CHROME)?.role === "navigation") return [];
  const lineage = tree.lineage(element);
  const marked = lineage
    .filter((record) => RECORDS.has(record.role) && lineage.find(({ role }) => role === record.role) === record)
    .map((record) => ({ record, identity: { role: record.role, has: [] } }));
  const cards: ReturnType<typeof recordsAround> = [];
  for (const record of levelsAround(tree, element)) {
    if (cards.length === MAX_DEPTH || DIALOGS.has(record.role) || LISTS.has(record.role)) break;
    cards.push({ record, identity: { role: record.role, depth: cards.length + 1, has: [] } });
  }
  return [...marked, ...cards];
}

export function hintsFor(tree: Tree, element: ScreenElement, { record }: Target): Target["hints"] {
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
  return hints.length > 0 ? Object.fromEntries(hints) : undefined;
}

/** Ways to describe the element itself, the most telling first. */
function appearancesOf(subject: Subject): Partial<Target>[] {
  const { tree, element, wording, nameValues, isRead } = subject;
  const label = labelOf(tree, element);
  const labelled =
    label && !(isRead && /\d/.test(label) && !columnOf(tree, element))
      ? [{ label: wording.shown(label, nameValues) }]
      : [];
  const marked = attributesOf(element).map((attributes) => ({ attributes }));

  if (isRead && element.value === undefined && element.checked === undefined) {
    const prefix = /^[^:\d]{2,40}:\s/.exec(element.name)?.[0];
    const prefixed = prefix ? [{ name: `${wording.shown(prefix)}{*}` }] : [];
    const isMarkBetter = !columnOf(tree, element) && !label?.endsWith(":") && !wording.mentions(label ?? "");
    const alone = /^(heading|status|alert)$/.test(element.role) ? [{}] : [];
    const numbered = /\p{L}.*\d|\d.*\p{L}/u.test(element.name)
      ? [{ name: anyNumbers(wording.shown(element.name)) }]
      : [];
    return isMarkBetter
      ? [...prefixed, ...marked, ...alone, ...numbered, ...labelled]
      : [...prefixed, ...labelled, ...marked];
  }
  if (!element.name) {
    const nameless = FIELDS.has(element.role) ? [...labelled, ...marked, {}] : [...marked, {}, ...labelled];
    // In a record, the text beside a nameless control is that record's own, and so no label.
    const inRecord = tree.closest(element, RECORDS) && !columnOf(tree, element) ? [{}] : [];
    return [...inRecord, ...nameless].map((appearance) => ({ name: "", ...appearance }));
  }
  const name = wording.shown(element.name, nameValues);
  // A count in a label, as in "Inbox (3)", will differ next time.
  const counted = name.replace(/\(\d+\)$/, "({#})");
  return [...(isComposite(tree, element) ? [{}] : []), { name: counted }, { name }];
}

/** A link or option that is a whole card. Its name strings all its data together, so it goes by one piece of that. */
function isComposite(tree: Tree, element: ScreenElement): boolean {
  return CONTROLS.has(element.role) && dataIn(tree, element).filter((each) => each !== element).length > 1;
}

/** The records around the element that the goal's words or values name. */
function recordIdentities({ tree, element, wording, nameValues, isRead }: Subject): RecordIdentity[] {
  return recordsAround(tree, element).flatMap(({ record, identity }) => {
    const keys = dataIn(tree, record).flatMap((each) => {
      const isOwn =
        tree.lineage(element).includes(each) || (!isComposite(tree, element) && tree.lineage(each).includes(element));
      const isDerived = tree.children(each).length > 0 && (each !== record || each === element);
      if ((isOwn && isRead) || isDerived || (FIELDS.has(each.role) && (identity.depth || each === element))) return [];
      const text = wording.shown(dataOf(each), isOwn && each !== record ? nameValues : wording.values);
      const hasValue = slotsOf(text).length > 0;
      const recased = Object.entries(wording.values).find(
        ([, value]) => value.toLowerCase() === dataOf(each).toLowerCase(),
      );
      if (!hasValue && recased && !isOwn)
        return [withoutBlanks({ text: `{${recased[0]}}`, field: fieldOf(tree, each), anyCase: true })];
      if (!hasValue && ((isOwn && each !== record) || !wording.mentions(dataOf(each)))) return [];
      if (isOwn && identity.depth) return [];
      return [withoutBlanks({ text: hasValue ? anyNumbers(text) : text, field: fieldOf(tree, each) })];
    });
    // A text that is just the value names the record. One that only contains it, such as an email address, does not.
    const exact = keys.filter(({ text }) => /^\{[^{}]+\}$/.test(text) || slotsOf(text).length === 0);
    const has = exact.some(({ text }) => slotsOf(text).length > 0) ? exact : keys;
    const list = tree.closest(record, LISTS);
    return has.length > 0 ? [withoutBlanks({ ...identity, has, list: list && containerOf(tree, list, wording) })] : [];
  });
}

/** A lone card, as after a search. One with a heading needs no record, since its step checks that heading. */
function isCard({ tree, element }: Subject, { has }: RecordIdentity): boolean {
  const [card] = levelsAround(tree, element);
  const hasValue = has.some(({ text }) => /^\{[^{}]+\}$/.test(text));
  return (
    hasValue &&
    card?.role === "generic" &&
    !tree.subtree(card).some(({ role }) => FIELDS.has(role) || role === "heading")
  );
}

/** Whether the element is one of several pieces of data, and nothing in the goal says why this one. */
function isJudgement({ tree, element, wording, nameValues, isRead }: Subject): boolean {
  const isNamed = slotsOf(wording.shown(element.name, nameValues)).length > 0 || wording.mentions(element.name);
  if ((isNamed && !isRead && sharesOf(tree, element).length === 1) || tree.closest(element, CHROME)) return false;
  if (/^(option|radio)$/.test(element.role)) return wording.asksForJudgement;

  const marked = tree.closest(element, RECORDS);
  const record = marked ?? levelsAround(tree, element).next().value;
  if (!record || (FIELDS.has(element.role) && element.checked === undefined)) return false;
  const isPeer = (other: ScreenElement): boolean =>
    other.role === record.role &&
    other.attributes?.class === record.attributes?.class &&
    tree.subtree(other).some(({ role }) => role === element.role);
  const hasPeers = tree.siblings(record).filter(isPeer).length > 1;
  if (!hasPeers) return false;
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
    ...(label ? [{ ...target, label: wording.shown(label) }] : []),
  ];
}

function attributesOf({ attributes = {} }: ScreenElement): Record<string, string>[] {
  return ["data-testid", "name", "id", "icon", "class"].flatMap((key) => {
    const value = attributes[key];
    const isUsable = value && !value.includes("{") && (key === "class" || key === "icon" || !GENERATED.test(value));
    return isUsable ? [{ [key]: value }] : [];
  });
}

function dialogAround({ tree, element, wording }: Subject): Container | undefined {
  const dialog = tree.closest(element, DIALOGS);
  return dialog && containerOf(tree, dialog, wording);
}

function containerOf(tree: Tree, container: ScreenElement, wording: Wording): Container {
  const title = titleOf(tree, container);
  return title
    ? { role: container.role, name: anyNumbers(wording.shown(title, wording.naming)) }
    : { role: container.role };
}

export function withoutBlanks<T extends object>(object: T): T {
  const isBlank = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isBlank(value))) as T;
}
