// Gathering a panel's marks into phrases and icons.
import type { Box } from "../../core/screen.js";
import { around, gapAcross, gapDown, median, runsOf } from "../../pictures/boxes.js";
import type { Colour } from "../../pictures/raster.js";
import type { Mark } from "./segment.js";

export interface Phrase {
  /** An "icon" is one compact shape, and a "square" one that may be a tick box. */
  kind: "words" | "icon" | "square";
  box: Box;
  marks: Mark[];
  ground: Colour;
  isUnderlined?: boolean;
}

/** In letter heights. It is wider than a space in any font, so that no name is ever cut short at one. */
export const PHRASE_GAP = 1.35;
/** Nothing lower is legible. */
const MIN_HEIGHT = 5;
const MIN_ICON = 11;
/** Anything higher is a picture, and joins no phrase. */
const MAX_LETTER = 100;

interface Group {
  box: Box;
  marks: Mark[];
  tallest: number;
}

export function phrasesOf(marks: Mark[]): Phrase[] {
  const rules = marks.filter(isRule);
  const groups: Group[] = [];
  const add = (group: Group, mark: Mark): void => {
    group.marks.push(mark);
    group.box = around([group, mark]);
    group.tallest = Math.max(group.tallest, mark.box.height);
  };
  for (const mark of marks.filter((each) => !isRule(each)).sort((a, b) => a.box.x - b.box.x)) {
    const [group, ...bridged] = groups.filter((each) => continues(each, mark));
    if (!group) groups.push({ box: mark.box, marks: [mark], tallest: mark.box.height });
    else for (const each of [...bridged.flatMap((other) => other.marks), mark]) add(group, each);
    for (const other of bridged) groups.splice(groups.indexOf(other), 1);
  }
  return groups
    .filter(({ tallest }) => tallest >= MIN_HEIGHT || groups.length === 1)
    .flatMap(({ marks }) => split(marks.sort((a, b) => a.box.x - b.box.x)))
    .map((phrase) => ({ ...phrase, isUnderlined: rules.some((rule) => underlines(rule, phrase.box)) }));
}

function isRule({ box: { width, height } }: Mark): boolean {
  return (height <= 3 && width >= 16) || (width <= 3 && height > MAX_LETTER / 2);
}

function underlines({ box: rule }: Mark, box: Box): boolean {
  const isBelow = rule.y > box.y + box.height / 2 && gapDown(rule, box) <= 3;
  return isBelow && gapAcross(rule, box) < 0 && rule.width <= box.width + box.height;
}

function continues({ box, tallest }: Group, mark: Mark): boolean {
  const [low, high] = [Math.min(tallest, mark.box.height), Math.max(tallest, mark.box.height)];
  if (high > MAX_LETTER || gapAcross(box, mark.box) > PHRASE_GAP * high) return false;
  // A dot, an accent or an underscore stands a little off its line.
  if (low <= 0.4 * high) return gapDown(box, mark.box) <= (gapAcross(box, mark.box) <= 2 ? 0.25 * high : -1);
  return -gapDown(box, mark.box) >= low / 2;
}

/** Parts icons from each other, and from the words beside them. A capital that stands alone stays with its words. */
function split(marks: Mark[]): Phrase[] {
  const space = Math.max(4, 0.35 * median(marks.map(({ box }) => box.height)));
  const clusters = runsOf(marks, (group, next) => gapAcross(around(group), next.box) < space);
  if (clusters.every(isCompact)) return clusters.map(asIcon);
  const letters = clusters.filter((each) => !isCompact(each)).flat();
  const height = Math.max(around(letters).height, median(letters.map(({ box }) => box.height)));
  const isIcon = (cluster: Mark[]): boolean =>
    isCompact(cluster) && (isSquare(cluster) || around(cluster).height > 1.3 * height);
  return runsOf(clusters, (group, next) => !isIcon(next) && !isIcon(group[0] as Mark[])).map((group) =>
    isIcon(group[0] as Mark[]) ? asIcon(group.flat()) : phrase("words", group.flat()),
  );
}

function isCompact(marks: Mark[]): boolean {
  const { width, height } = around(marks);
  const isOneShape = marks.some(({ box }) => box.width >= 0.75 * width);
  return isOneShape && height >= MIN_ICON && width >= 0.6 * height && width <= 1.5 * height;
}

function isSquare([mark, ...others]: Mark[]): boolean {
  const { box, fill } = mark as Mark;
  return others.length === 0 && fill >= 0.96 && Math.abs(box.width - box.height) <= 1 && box.width > MIN_ICON;
}

function asIcon(marks: Mark[]): Phrase {
  return phrase(isSquare(marks) ? "square" : "icon", marks);
}

function phrase(kind: Phrase["kind"], marks: Mark[]): Phrase {
  return { kind, box: around(marks), marks, ground: (marks[0] as Mark).ground };
}
