// Ways to describe an element by itself, leaving its record aside.
import { patchOf, shapeBeside, shapeOf } from "../locate/crops.js";
import { columnOf, labelOf, titleOf } from "../locate/labels.js";
import { dataIn } from "../locate/records.js";
import { CELLS, CHROME, CONTROLS, FIELDS, RECORDS } from "../locate/roles.js";
import type { Tree } from "../locate/tree.js";
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Container, Target } from "../skill.js";
import { anyNumbers, hasWholeWords, literal, matcher, slotsOf } from "../template.js";
import type { Wording } from "./wording.js";

/** An id that a framework made up. */
export const GENERATED = /\d|^:|^[a-f]{6,}$/i;

const MIN_SENTENCE_WORDS = 4;

/** Elements whose name is the user's data, as opposed to the app's label for what they do. */
const PICKABLE: ReadonlySet<string> = new Set([
  "option",
  "radio",
  "treeitem",
  "menuitemradio",
  "link",
  "text",
  "cell",
  "gridcell",
  "rowheader",
  "listitem",
  "heading",
]);

export interface Subject {
  tree: Tree;
  element: ScreenElement;
  wording: Wording;
  /** The values that may stand in the element's own name. */
  nameValues: Values;
  /** Its text is what is wanted, so that cannot identify it. */
  isRead?: boolean;
}

type Appearance = Partial<Target>;

/** The most telling first. */
export function appearancesOf(subject: Subject): Appearance[] {
  const { element, isRead } = subject;
  const patch = patchOf(element);
  if (patch) return [{ name: "", attributes: { patch } }];
  if (element.attributes?.crop) return asCrops(subject);
  if (isRead && element.value === undefined && element.checked === undefined) return asReading(subject);
  return element.name ? asNamed(subject) : asNameless(subject);
}

/**
 * For an element whose name is its record's own data, such as an invoice number, and so differs in the next record.
 * These identify it only together with that record.
 */
export function appearancesAsData(subject: Subject): Appearance[] {
  const { tree, element, wording, nameValues, isRead } = subject;
  const name = wording.shown(element.name, nameValues);
  const others = tree.withRole(element.role).filter((other) => other !== element);
  if (isRead || !name || slotsOf(name).length > 0 || wording.mentions(element.name)) return [];
  if (CELLS.has(element.role)) return byLabel(subject);
  if (others.some((other) => other.name === element.name)) return [];
  const fits = matcher(anyNumbers(name), {});
  return others.some((other) => fits(other.name)) ? [{ name: anyNumbers(name) }] : [];
}

/** A flat shape has no look to be found by. */
function asCrops({ tree, element }: Subject): Appearance[] {
  const [shape, beside] = [shapeOf(element), shapeBeside(tree, element)];
  if (!shape) return [];
  return [{ shape }, ...(beside ? [{ shape, beside }] : [])].map((crop) => ({ name: "", crop }));
}

function asReading(subject: Subject): Appearance[] {
  const { tree, element, wording } = subject;
  const prefix = /^[^:\d]{2,40}:\s/.exec(element.name)?.[0];
  const prefixed = prefix ? [{ name: `${wording.shown(prefix)}{*}` }] : [];
  const label = labelOf(tree, element) ?? "";
  const isLabelSure = columnOf(tree, element) || label.endsWith(":") || wording.mentions(label);
  if (isLabelSure) return [...prefixed, ...byLabel(subject), ...byAttribute(subject)];

  const alone = /^(heading|status|alert)$/.test(element.role) ? [{}] : [];
  const numbered = /\p{L}.*\d|\d.*\p{L}/u.test(element.name) ? [{ name: anyNumbers(wording.shown(element.name)) }] : [];
  return [...prefixed, ...byAttribute(subject), ...alone, ...numbered, ...byLabel(subject)];
}

function asNamed({ tree, element, wording, nameValues }: Subject): Appearance[] {
  const name = wording.shown(element.name, nameValues);
  // A count, as in "Inbox (3)", will differ next time, and so will a serial number that the goal does not give.
  const counted = name
    .replace(/\(\d+\)$/, "({#})")
    .replace(/(?<=\S #)\d+$/, (serial) => (wording.quotes(serial) || wording.asksForJudgement ? serial : "{#}"));
  const style = slotsOf(name).length > 0 && styleOfChoices(tree, element);
  return [
    ...(isComposite(tree, element) ? [{}] : []),
    ...(style ? [{ name, attributes: { class: style } }] : []),
    { name: counted },
    { name },
  ];
}

function asNameless(subject: Subject): Appearance[] {
  const { tree, element, wording } = subject;
  const [labelled, marked] = [byLabel(subject), byAttribute(subject)];
  // A text that was read, such as a code to copy, stands beside the field today and is not its label.
  const isFrozen = labelled.some(({ label = "" }) => Object.values(wording.values).map(literal).includes(label));
  const ways = FIELDS.has(element.role) && !isFrozen ? [...labelled, ...marked, {}] : [...marked, {}, ...labelled];
  // In a record, the text beside a nameless control is that record's own, and so no label.
  const inRecord = tree.closest(element, RECORDS) && !columnOf(tree, element) ? [{}] : [];
  return [...inRecord, ...ways].map((appearance) => ({ name: "", ...appearance }));
}

function byLabel({ tree, element, wording, nameValues, isRead }: Subject): Appearance[] {
  const label = labelOf(tree, element);
  const isData = isRead && /\d/.test(label ?? "") && !columnOf(tree, element);
  return label && !isData && !isProse(label, wording) ? [{ label: wording.shown(label, nameValues) }] : [];
}

/** A sentence that quotes one of the run's values happens to stand there today. It is no label. */
function isProse(text: string, { values }: Wording): boolean {
  return (
    text.split(" ").length >= MIN_SENTENCE_WORDS &&
    /[.!]$/.test(text) &&
    Object.values(values).some((value) => hasWholeWords(text, value))
  );
}

/** Attributes that end in one of the values that name a record, as `id="row-4711"` does, among others of that form. */
export function byValueInAttribute({ tree, element, wording, nameValues, isRead }: Subject): Appearance[] {
  if (wording.asksForJudgement) return [];
  const shown = isRead ? {} : { name: wording.shown(element.name, nameValues) };
  return ["value", "data-testid", "name", "id"].flatMap((key) =>
    Object.entries(wording.naming).flatMap(([name, value]) => {
      const own = element.attributes?.[key] ?? "";
      const stem = own.slice(0, -value.length);
      const startsAnew = /^\d/.test(value) ? /(^|\D)$/.test(stem) : /(^|[^\p{L}\p{N}])$/u.test(stem);
      const isPeer = (other: ScreenElement): boolean =>
        other !== element && other.attributes?.[key]?.startsWith(stem) === true;
      const fits = own === stem + value && startsAnew && tree.withRole(element.role).some(isPeer);
      return fits ? [{ ...shown, attributes: { [key]: `${literal(stem)}{${name}}` } }] : [];
    }),
  );
}

function byAttribute({ element }: Subject): Appearance[] {
  return attributesOf(element).map((attributes) => ({ attributes }));
}

/** The class of a list of plain choices, if one of them also shows elsewhere, as a drop-down's current value does. */
function styleOfChoices(tree: Tree, element: ScreenElement): string | undefined {
  const style = element.attributes?.class;
  if (element.role !== "text" || !style || style.includes("{")) return undefined;
  const isChoice = ({ attributes }: ScreenElement): boolean => attributes?.class === style;
  const choices = tree
    .siblings(element)
    .filter(isChoice)
    .map(({ name }) => name);
  const isEchoed = tree.withRole("text").some((other) => !isChoice(other) && choices.includes(other.name));
  return choices.length > 1 && isEchoed ? style : undefined;
}

/** A link or option that is a whole card. Its name strings all its data together, so it goes by one piece of that. */
export function isComposite(tree: Tree, element: ScreenElement): boolean {
  return CONTROLS.has(element.role) && dataIn(tree, element).filter((each) => each !== element).length > 1;
}

export function attributesOf({ attributes = {} }: ScreenElement): Record<string, string>[] {
  return ["data-testid", "name", "id", "icon", "class"].flatMap((key) => {
    const value = attributes[key];
    const isUsable = value && !value.includes("{") && (key === "class" || key === "icon" || !GENERATED.test(value));
    return isUsable ? [{ [key]: value }] : [];
  });
}

export function containerOf(tree: Tree, container: ScreenElement, wording: Wording): Container {
  const title = titleOf(tree, container);
  return title
    ? { role: container.role, name: anyNumbers(wording.shown(title, wording.naming)) }
    : { role: container.role };
}

/** Whether what is typed there looks for something. */
export function isSearch({ role, name = "" }: Pick<Target, "role" | "name">): boolean {
  return role === "searchbox" || role === "combobox" || /search|filter|find/i.test(name);
}

/** Whether the element's whole name may be a value. */
export function isPickable(tree: Tree, element: ScreenElement): boolean {
  if (PICKABLE.has(element.role)) return element.role === "option" || !tree.closest(element, CHROME);
  return element.role === "checkbox" && tree.closest(element, RECORDS) !== undefined;
}
