// How much an element resembles a target. This only ranks: for errors, and for a model to choose among.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { essence, fill } from "../template.js";
import { nameOf } from "./labels.js";
import { inRecord } from "./locate.js";
import { CONTROLS } from "./roles.js";
import { isKin, STABLE_ATTRIBUTES, wordsOf } from "./similarity.js";
import type { Tree } from "./tree.js";

/** How much each kind of agreement counts. All but the last are fitted by bench/similo. */
export const WEIGHTS = {
  label: 2,
  words: 1.9,
  letters: 2.1,
  opening: 0.5,
  blank: 1.8,
  role: 0.5,
  kin: 0.7,
  control: 0.8,
  attribute: 0.2,
  id: 1.3,
  address: 1.1,
  destination: 0.9,
  style: 1.5,
  place: 1,
  nesting: 2.6,
  spot: 1.5,
  across: 1.4,
  down: 3.4,
  width: 2.5,
  height: 0.1,
  record: 4,
};

/** Each from 0 to 1. */
export type Likeness = Record<keyof typeof WEIGHTS, number>;

/** An element that has moved this far is half as like its old self in position. */
const HALF_DISTANCE = 100;
const MAX_TEXT_LENGTH = 200;

/** The hints that say how an element looks and where it is. Too fickle to identify it, they serve to rank. */
export function lookOf(tree: Tree, element: ScreenElement): Record<string, string> {
  const { x, y, width, height } = element.box;
  const style = element.attributes?.class;
  return {
    ...(style && !style.includes("{") && { class: style }),
    place: placeOf(tree, element),
    box: [x, y, width, height].map(Math.round).join(" "),
  };
}

/** The elements most like the target, best first. */
export function nearest(tree: Tree, target: Target, values: Values, count: number, weights = WEIGHTS): ScreenElement[] {
  return likenesses(tree, target, values)
    .map(([element, likeness]) => ({ element, score: scoreOf(likeness, weights) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ element }) => element);
}

export function scoreOf(likeness: Likeness, weights: Likeness): number {
  return Object.entries(weights).reduce((sum, [key, weight]) => sum + weight * likeness[key as keyof Likeness], 0);
}

export function likenesses(tree: Tree, target: Target, values: Values): [ScreenElement, Likeness][] {
  const { hints = {} } = target;
  const label = fill(target.name || target.label || "", values);
  const [x = NaN, y = NaN, width = NaN, height = NaN] = hints.box?.split(" ").map(Number) ?? [];
  const inTheRecord = new Set(target.record ? inRecord(tree, [...tree.withRole(target.role)], target, values) : []);

  const { elements } = tree.screen;
  const names = elements.map((element) => nameOf(tree, element));
  const having = (key: string): (string | undefined)[] => elements.map(({ attributes }) => attributes?.[key]);
  const words = overlaps(names, label);
  const letters = overlaps(names, label, triplesOf);
  const [opening] = wordsOf(label);
  const ids = overlaps(having("id"), hints.id, triplesOf);
  const addresses = overlaps(having("href"), hints.href);
  const styles = overlaps(having("class"), hints.class);
  const lines = elements.map((element) => placeOf(tree, element));
  const places = overlaps(lines, hints.place);

  return elements.map((element, index) => {
    const { role, box, attributes = {} } = element;
    const likeness = {
      label: Number(label !== "" && essence(names[index] ?? "") === essence(label)),
      words: words[index] ?? 0,
      letters: letters[index] ?? 0,
      opening: Number(opening !== undefined && wordsOf(names[index]?.slice(0, MAX_TEXT_LENGTH) ?? "")[0] === opening),
      blank: Number(label === "" && names[index] === ""),
      role: Number(role === target.role),
      kin: Number(isKin(role, target.role)),
      control: Number(CONTROLS.has(role)),
      attribute: Number(STABLE_ATTRIBUTES.some((key) => hints[key] && hints[key] === attributes[key])),
      id: ids[index] ?? 0,
      address: addresses[index] ?? 0,
      destination: Number(hints.href !== undefined && pageOf(hints.href) === pageOf(attributes.href ?? "")),
      style: styles[index] ?? 0,
      place: places[index] ?? 0,
      nesting: Number(lines[index] === hints.place),
      spot: closeness(Math.hypot(box.x - x, box.y - y), 0),
      across: closeness(box.x, x),
      down: closeness(box.y, y),
      width: ratio(box.width, width),
      height: ratio(box.height, height),
      record: Number(inTheRecord.has(element)),
    };
    return [element, likeness];
  });
}

/** The roles of what the element is in, from the outermost. */
function placeOf(tree: Tree, element: ScreenElement): string {
  const roles = tree.lineage(element).map(({ role }) => role);
  return roles
    .filter((role) => role !== "generic")
    .reverse()
    .join(" ");
}

/** For each text, the share of words that it has in common with the wanted one. Words that few have count most. */
function overlaps(texts: (string | undefined)[], wanted = "", split = wordsOf): number[] {
  const sought = new Set(split(wanted));
  if (sought.size === 0) return [];
  const lists = texts.map((text = "") => [...new Set(split(text.slice(0, MAX_TEXT_LENGTH)))]);
  const counts = new Map<string, number>();
  for (const word of lists.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const weigh = (words: string[]): number =>
    words.reduce((sum, word) => sum + Math.log(1 + texts.length / (counts.get(word) ?? texts.length)), 0);
  const whole = weigh([...sought]);
  return lists.map((words) => (2 * weigh(words.filter((word) => sought.has(word)))) / (whole + weigh(words)));
}

/** Runs of three letters, by which "Video" is like "Videos". */
function triplesOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => [...word].map((_, at) => ` ${word} `.slice(at, at + 3)));
}

function pageOf(address: string): string {
  return address.replace(/^\w+:\/\/(www\.)?|\/?([?#].*)?$/g, "");
}

function closeness(a: number, b: number): number {
  return HALF_DISTANCE / (HALF_DISTANCE + Math.abs(a - b)) || 0;
}

function ratio(a: number, b: number): number {
  return Math.min(a, b) / Math.max(a, b) || 0;
}
