// Finding a target by its identity. Pure, so that the same code runs on every platform and inside the page.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Container, Target } from "../skill.js";
import { fill, matcher, slotsOf } from "../template.js";
import { likeCrop } from "./crops.js";
import { labelOf, titleOf } from "./labels.js";
import { recordMatcher, recordOf } from "./records.js";
import { DIALOGS } from "./roles.js";
import type { Tree } from "./tree.js";

/** Every element that has the target's identity. Only exactly one may be acted on. */
export function locate(tree: Tree, target: Target, values: Values): ScreenElement[] {
  const found = inRecord(tree, lookAlikes(tree, target, values), target, values);
  // Links of one name that lead to one place are one link, shown twice.
  const href = target.role === "link" && destinationOf(found[0]);
  return href && found.every((link) => destinationOf(link) === href) ? found.slice(0, 1) : found;
}

/** The elements that fit the target in everything but its record. */
export function lookAlikes(tree: Tree, target: Target, values: Values): ScreenElement[] {
  const hasName = target.name === undefined ? undefined : matcher(target.name, values);
  const hasLabel = target.label === undefined ? undefined : matcher(target.label, values);
  const isWithin = placeMatcher(tree, target, values);
  const attributes = Object.entries(target.attributes ?? {}).map(([key, text]) => [key, fill(text, values)] as const);
  const fitting = tree
    .withRole(target.role)
    .filter(
      (element) =>
        (!hasName || hasName(titleOf(tree, element))) &&
        attributes.every(([key, value]) => element.attributes?.[key] === value) &&
        isWithin(element) &&
        (!hasLabel || hasLabel(labelOf(tree, element) ?? "")),
    );
  return target.crop ? likeCrop(tree, fitting, target.crop) : fitting;
}

export function inRecord(tree: Tree, candidates: ScreenElement[], target: Target, values: Values): ScreenElement[] {
  const identity = target.record;
  if (!identity) return candidates;
  const isTheRecord = recordMatcher(tree, identity, values);
  return candidates.filter((candidate) => {
    const record = recordOf(tree, candidate, identity);
    if (!record || !isTheRecord(record)) return false;
    // A plain container around several look-alikes is their list, and not the card of any one of them.
    return !identity.depth || !candidates.some((other) => other !== candidate && tree.lineage(other).includes(record));
  });
}

/** A test for being in the target's dialog or section. A target that was learned outside dialogs stays outside. */
export function placeMatcher(tree: Tree, { within }: Target, values: Values): (element: ScreenElement) => boolean {
  if (!within) return (element) => DIALOGS.has(element.role) || !tree.closest(element, DIALOGS);
  const isThePlace = containerMatcher(tree, within, values);
  return (element) => tree.lineage(element).some(isThePlace);
}

/** Whether the host's values say which record is meant. */
export function namesRecord({ name, label, attributes = {}, record }: Target): boolean {
  const texts = [name, label, ...Object.values(attributes), ...(record?.has.map(({ text }) => text) ?? [])];
  return texts.some((text) => text !== undefined && slotsOf(text).length > 0);
}

/** Whether the list is on the screen and the host's record is not in it: bad input, as opposed to a changed app. */
export function lacksRecord(tree: Tree, target: Target, values: Values): boolean {
  const { record } = target;
  if (!record || !namesRecord(target)) return false;
  const mayBeIt = recordMatcher(tree, record, values, true);
  if (record.has.length > 0 && !record.depth && tree.withRole(record.role).some(mayBeIt)) return false;
  const isIt = recordMatcher(tree, record, values);
  const alike = lookAlikes(tree, target, values);
  const cards = record.depth ? alike.flatMap((each) => recordOf(tree, each, record) ?? []) : [];
  if (cards.some((card) => mayBeIt(card) && !isIt(card))) return false;
  const hasList = record.list && tree.withRole(record.list.role).some(containerMatcher(tree, record.list, values));
  return hasList || alike.length > 0;
}

/** The dialog that shuts the element out, if one does. */
export function modalOver(tree: Tree, element?: ScreenElement): ScreenElement | undefined {
  const top = tree.screen.elements.findLast(({ role, modal }) => DIALOGS.has(role) && modal !== false);
  return top && !(element && tree.lineage(element).includes(top)) ? top : undefined;
}

/** Where a link leads, unless it is only a handle for a script. */
export function destinationOf(element: ScreenElement | undefined): string | undefined {
  const href = element?.attributes?.href;
  return href && !/^javascript:|#$/i.test(href) ? href : undefined;
}

function containerMatcher(tree: Tree, { role, name }: Container, values: Values): (element: ScreenElement) => boolean {
  const hasName = name === undefined ? undefined : matcher(name, values);
  return (element) => element.role === role && (!hasName || hasName(titleOf(tree, element)));
}
