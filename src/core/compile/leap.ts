// Whether an address can stand in for steps that only navigate, and what must show on arrival. A rehearsal shows that
// it works today and with these values. The rules here are for what no rehearsal can show.
import { appOf, isUrl } from "../apps.js";
import { holds } from "../locate/conditions.js";
import { destinationOf, namesRecord } from "../locate/locate.js";
import { dataIn, dataOf, recordOf } from "../locate/records.js";
import { CHROME, CONTROLS, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import { signsOf } from "../locate/signs.js";
import { wordsOf } from "../locate/similarity.js";
import type { Tree } from "../locate/tree.js";
import { sceneOf } from "../locate/watch.js";
import { piecesOf, routeOf, routeTemplate } from "../route.js";
import type { ScreenElement } from "../screen.js";
import type { Fact, Leap, Step } from "../skill.js";
import { isSetting, slotsUsedBy, targetOf } from "../step.js";
import { anyNumbers, literal, slotsOf } from "../template.js";
import { type Move, onlyIn } from "./moves.js";
import { statesOf } from "./states.js";
import { Wording } from "./wording.js";

/** A step, and the move that it was compiled from. */
export interface Leg {
  step: Step;
  move: Move;
}

const MAX_HEADINGS = 2;
const MAX_LABEL_WORDS = 4;
/** Words for a kind of page, which stand for nothing that could change. */
const PAGE_KIND = /^(open|view|show|details?|edit|change|new|add|create|list|index|search|find|go)$/i;
/** An app that makes such a word from a name gives a namesake another, so the address would hide that there are two. */
const SLUG = /^[\p{Ll}_-]+$/u;
const GRAMMAR = /^(an?|the|of|to|for|in|on|at|by|with|and|its?|is|as|from)$/;

/** `next` is the step that goes on from there. `start` is given if the steps begin at the run's start. */
export function leapOver(
  legs: Leg[],
  next: Leg,
  wording: Wording,
  start: string | undefined,
): Pick<Leap, "from" | "address" | "arrival"> | undefined {
  const { values } = wording;
  const locations = [start, ...[...legs, next].map(({ move }) => move.before.screen.location)].filter(
    (each) => each !== undefined,
  );
  if (!locations.every(isUrl) || new Set(locations.map(appOf)).size > 1) return undefined;
  const routes = locations.map((location) => routeTemplate(routeOf(location), values));
  const [from = "", address = ""] = [routes[0], routes.at(-1)];
  const slots = new Set(slotsOf(address));
  const isWorthIt = legs.length > 1 || (start !== undefined && replacesStart({ from, address }));
  const isSound =
    address !== routes.at(-2) &&
    !wording.asksForJudgement &&
    slotsUsedBy(legs.map(({ step }) => step)).isSubsetOf(slots) &&
    legs.every((leg, index) => onlyNavigates(leg, legs[index + 1] ?? next)) &&
    routes.slice(1).every((route) => keeps(address, route, from)) &&
    isExplained(address, from, legs, wording) &&
    signsOf(next.move.before).alerts.every((text) => text === "");
  const arrival = isWorthIt && isSound ? arrivalAfter(legs, next.move.before, wording) : undefined;
  return arrival && { from, address, arrival };
}

/** Whether the start need not be loaded first: the address says all that it does, and loads a page afresh. */
export function replacesStart({ from, address }: Pick<Leap, "from" | "address">): boolean {
  return address.startsWith(from) && !address.includes("#");
}

function onlyNavigates({ step, move }: Leg, following: Leg): boolean {
  const { element, before, writes } = move;
  const after = following.move.before;
  if (step.commit || writes.length > 0 || !element) return false;
  if (step.type === "fill" || step.type === "select") return true;
  if (step.type !== "click" && step.type !== "key") return false;
  // A press that stays at its address may have set something that no address holds.
  if (before.screen.location === after.screen.location)
    return TEXT_FIELDS.has(element.role) || onlyIn(after, before).some(({ role }) => role === "menu");
  const link = destinationOf(element);
  // A link that redirects has done something on the way, or leads elsewhere on another day.
  if (link && link !== after.screen.location) return false;
  const name = targetOf(step)?.name ?? "";
  return !choosesRecord(step) || slotsOf(name).length > 0 || wordsOf(name).some((word) => PAGE_KIND.test(word));
}

/** A place on the way, such as a workspace, may be remembered by the app. Only a search leaves nothing behind. */
function keeps(address: string, route: string, from: string): boolean {
  const isSearch = slotsOf(route.replace(/^[^?]*/, "")).length > 0;
  const isKept = (piece: string): boolean =>
    piecesOf(address).includes(piece) || piecesOf(from).includes(piece) || (isSearch && PAGE_KIND.test(piece));
  return piecesOf(route).every(isKept);
}

/** "Current sprint" may lead to /sprints/may. Each piece must follow from the goal or from what was pressed or set. */
function isExplained(address: string, from: string, legs: Leg[], wording: Wording): boolean {
  const pressed = wordingOf(legs.flatMap(labelsOf));
  const pieces = piecesOf(address);
  const isSlot = (piece = ""): boolean => slotsOf(piece).length > 0;
  const isKnown = (piece: string, index: number): boolean =>
    isSlot(piece) ||
    piecesOf(from).includes(piece) ||
    PAGE_KIND.test(piece) ||
    [pressed, wording].some((each) => each.mentions(piece.replace(/\.(html?|php|aspx?)$/, ""))) ||
    // The name of the collection that a record is in.
    (/^\p{L}+$/u.test(piece) && address.includes(`/${piece}/${pieces[index + 1]}`) && isSlot(pieces[index + 1]));
  const isCarried = ({ step }: Leg): boolean =>
    !isSetting(step) || pieces.some((piece) => piece.toLowerCase() === entryOf(step).toLowerCase());
  // A key or a token in the start has no place in a skill.
  const isPlain = piecesOf(from).every((piece) => isSlot(piece) || /^[\p{L}._-]{1,24}$/u.test(piece));
  return isPlain && pieces.every(isKnown) && legs.every(isCarried);
}

/** Nothing if the page cannot show all that the steps would have made sure of. */
function arrivalAfter(legs: Leg[], tree: Tree, wording: Wording): Fact[] | undefined {
  const own = tree.screen.elements.filter(
    (each) => each.name && !CONTROLS.has(each.role) && !tree.closest(each, RECORDS) && !tree.closest(each, CHROME),
  );
  const headings = own.filter(({ role }) => role === "heading");
  const shown = ({ role, name }: ScreenElement): Fact => ({
    is: "shown",
    target: { role, name: anyNumbers(wording.shown(name)) },
  });
  const scene = sceneOf(tree.screen, wording.values);
  const states = legs.flatMap(({ step }) => statesOf(step)).filter((fact) => holds(fact, scene));

  const choices = legs.filter(({ step }) => choosesRecord(step));
  const names = [...slotsUsedBy(choices.map(({ step }) => step))];
  const naming = names.map((name) => headings.find((each) => slotsOf(wording.shown(each.name)).includes(name)));
  if (names.some((name) => SLUG.test(wording.values[name] ?? ""))) return undefined;
  // The list may have held only the "pending" orders, and an address reaches any.
  const labels = own.filter(({ name }) => wordsOf(name).length <= MAX_LABEL_WORDS);
  const saying = (word: string): ScreenElement | undefined =>
    labels.find(({ name }) => wordingOf([name]).mentions(word));
  const qualifiers =
    choices.length > 0
      ? [...qualifiersOf(legs, wording).map(saying), ...labels.filter(({ name }) => wording.mentions(name))]
      : [];

  const marks = [...naming, ...qualifiers, ...(choices.length > 0 ? [] : headings.slice(0, MAX_HEADINGS))];
  if (!marks.every((each) => each !== undefined)) return undefined;
  const facts = [...[...new Set(marks)].map(shown), ...states];
  // If these held where the steps began, an app that came to ignore the address would pass for one that obeys it.
  const origin = sceneOf((legs[0] as Leg).move.before.screen, wording.values);
  return facts.every((fact) => holds(fact, scene)) && !facts.every((fact) => holds(fact, origin)) ? facts : undefined;
}

/** The words by which the steps narrowed down which record is meant, beyond its name. */
function qualifiersOf(legs: Leg[], wording: Wording): string[] {
  const seen = legs.flatMap((leg) => {
    const { element, before } = leg.move;
    const identity = targetOf(leg.step)?.record;
    if (!element || !choosesRecord(leg.step)) return labelsOf(leg);
    const record = identity ? recordOf(before, element, identity) : before.closest(element, RECORDS);
    const texts = [...before.withRole("heading"), ...(record ? dataIn(before, record) : [])];
    return texts.filter(({ name }) => name !== element.name).map(dataOf);
  });
  const required = legs.flatMap(({ step }) => targetOf(step)?.record?.has.map(({ text }) => text) ?? []);
  const asked = seen.flatMap(wordsOf).filter((word) => wording.mentions(word) && !PAGE_KIND.test(word));
  const fixed = required.flatMap((text) => wordsOf(text.replace(/\{[^{}]*\}/g, " ")));
  return [...asked, ...fixed].filter((word) => !GRAMMAR.test(word));
}

function choosesRecord(step: Step): boolean {
  const target = targetOf(step);
  return target !== undefined && (target.record !== undefined || namesRecord(target));
}

function labelsOf({ step, move }: Leg): string[] {
  return [isSetting(step) ? entryOf(step) : (move.element?.name ?? "")];
}

function entryOf(step: Step): string {
  return step.type === "fill" ? step.text : step.type === "select" ? step.option : "";
}

function wordingOf(texts: string[]): Wording {
  return new Wording(literal(texts.join("\n")), {}, []);
}
