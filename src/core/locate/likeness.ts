// How much an element resembles a target. This only ranks: for errors, and for a model to choose among.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Target } from "../skill.js";
import { essence, fill } from "../template.js";
import { controlOf } from "./ground.js";
import { nameOf } from "./labels.js";
import { destinationOf, inRecord } from "./locate.js";
import { CONTROLS } from "./roles.js";
import { isKin, STABLE_ATTRIBUTES, wordsOf } from "./similarity.js";
import type { Tree } from "./tree.js";

/** How much each kind of agreement counts. All but the last are fitted by bench/similo. */
export const WEIGHTS = {
  label: 1.2,
  words: 1.4,
  letters: 1.7,
  opening: 1.6,
  blank: 0.9,
  role: 0.6,
  kin: 1,
  control: 0.8,
  part: 0.2,
  attribute: 1.1,
  terms: 2.4,
  rarest: 2,
  destination: 1.5,
  place: 0.8,
  nesting: 1.6,
  spot: 1.2,
  across: 1.4,
  down: 1.1,
  near: 1.3,
  width: 1.1,
  height: 0.2,
  record: 4,
};

/** Each from 0 to 1. */
export type Likeness = Record<keyof typeof WEIGHTS, number>;

/** An element that has moved this far is half as like its old self in position. */
const HALF_DISTANCE = 100;
/** About a screenful: by this far up or down, an element is in another part of the page. */
const FAR_DISTANCE = 1000;
const MAX_TEXT_LENGTH = 200;
const MAX_TERMS = 24;
const NAMING_ATTRIBUTES = ["data-testid", "id", "name", "icon", "href", "class"];

/** The hints that say how an element looks and where it is. Too fickle to identify it, they serve to rank. */
export function lookOf(tree: Tree, element: ScreenElement): Record<string, string> {
  const { x, y, width, height } = element.box;
  const terms = termsOf(element).join(" ");
  return {
    ...(terms && { terms }),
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
  const words = overlaps(names, label);
  const letters = overlaps(names, label, triplesOf);
  const [opening] = wordsOf(label);
  // A word may move from a class to an id, or from an address to the label, so all are pooled.
  const pooled = elements.map((element, index) => [...termsOf(element), names[index]].join(" "));
  const pool = [hints.terms, label].join(" ");
  const terms = overlaps(pooled, pool);
  const rarest = rarities(pooled, pool);
  const lines = elements.map((element) => placeOf(tree, element));
  const places = overlaps(lines, hints.place);

  return elements.map((element, index) => {
    const { role, box, attributes = {} } = element;
    const href = destinationOf(element);
    const likeness = {
      label: Number(label !== "" && essence(names[index] ?? "") === essence(label)),
      words: words[index] ?? 0,
      letters: letters[index] ?? 0,
      opening: Number(opening !== undefined && wordsOf(names[index]?.slice(0, MAX_TEXT_LENGTH) ?? "")[0] === opening),
      blank: Number(label === "" && names[index] === ""),
      role: Number(role === target.role),
      kin: Number(isKin(role, target.role)),
      control: Number(CONTROLS.has(role)),
      part: Number(controlOf(tree, element) !== element),
      attribute: Number(STABLE_ATTRIBUTES.some((key) => hints[key] && hints[key] === attributes[key])),
      terms: terms[index] ?? 0,
      rarest: rarest[index] ?? 0,
      destination: Number(hints.href !== undefined && href !== undefined && pageOf(hints.href) === pageOf(href)),
      place: places[index] ?? 0,
      nesting: Number(lines[index] === hints.place),
      spot: closeness(Math.hypot(box.x - x, box.y - y), 0),
      across: closeness(box.x, x),
      down: closeness(box.y, y),
      near: Math.exp(-Math.abs(box.y - y) / FAR_DISTANCE) || 0,
      width: ratio(box.width, width),
      height: ratio(box.height, height),
      record: Number(inTheRecord.has(element)),
    };
    return [element, likeness];
  });
}

/** The words that its developers gave the element. A piece that may be a record's or a session's own is left out. */
function termsOf({ attributes = {} }: ScreenElement): string[] {
  const pieces = NAMING_ATTRIBUTES.flatMap((key) => attributes[key]?.split(/[\s/?&=#]/) ?? []);
  const lasting = pieces.filter((piece) => !/[\d@{%]|\p{L}{20}/u.test(piece)).join(" ");
  return [...new Set(wordsOf(lasting.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")))].slice(0, MAX_TERMS);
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

/** For each text, how rare the rarest word is that it shares with the wanted one: 1 if no other text has it. */
function rarities(texts: string[], wanted: string): number[] {
  const sought = new Set(wordsOf(wanted));
  const shared = texts.map((text) => [...sought.intersection(new Set(wordsOf(text.slice(0, MAX_TEXT_LENGTH))))]);
  const holders = Map.groupBy(shared.flat(), (word) => word);
  return shared.map((words) => Math.max(0, ...words.map((word) => (holders.get(word)?.length ?? 1) ** -0.5)));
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
