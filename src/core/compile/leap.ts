// Whether an address can stand in for steps that only navigate, and what must show on arrival. A rehearsal shows that
// it works today and with these values. The rules here are for what no rehearsal can show.
import { appOf, isUrl } from "../apps.js";
import { holds } from "../locate/conditions.js";
import { destinationOf, namesRecord } from "../locate/locate.js";
import { dataIn } from "../locate/records.js";
import { CHROME, CONTROLS, RECORDS, TEXT_FIELDS } from "../locate/roles.js";
import { rowAround } from "../locate/rows.js";
import { signsOf } from "../locate/signs.js";
import { wordsOf } from "../locate/similarity.js";
import { sceneOf } from "../locate/watch.js";
import { piecesOf, routeOf, routeTemplate } from "../route.js";
import type { ScreenElement } from "../screen.js";
import type { Fact, Leap, Step } from "../skill.js";
import { isSetting, slotsUsedBy, targetOf, textsIn } from "../step.js";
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
/** Words for a kind of page, which stand for nothing that could change. */
const PAGE_KIND = /^(open|view|show|details?|edit|change|new|add|create|list|index|search|find|go)$/i;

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
  const arrival = isWorthIt && isSound ? arrivalAfter(legs, next, wording) : undefined;
  return arrival && { from, address, arrival };
}

/** Whether the start need not be loaded first: the address says all that it does, and loads a page afresh. */
export function replacesStart({ from, address }: Pick<Leap, "from" | "address">): boolean {
  return address.startsWith(from) && !address.includes("#");
}

function onlyNavigates({ step, move }: Leg, following: Leg): boolean {
  const { element, before, writes } = move;
  const after = following.move.before;
  if (step.commit || writes.length > 0 || !element || choosesRecord({ step, move })) return false;
  if (step.type === "fill" || step.type === "select") return true;
  if (step.type !== "click" && step.type !== "key") return false;
  // A press that stays at its address may have set something that no address holds.
  if (before.screen.location === after.screen.location)
    return TEXT_FIELDS.has(element.role) || onlyIn(after, before).some(({ role }) => role === "menu");
  const link = destinationOf(element);
  // A link that redirects has done something on the way, or leads elsewhere on another day.
  if (link && link !== after.screen.location) return false;
  return !targetOf(step)?.record || wordsOf(element.name).some((word) => PAGE_KIND.test(word));
}

/**
 * Only its list can say that a record is on offer, and that it has no namesake: an address also reaches what the list
 * leaves out, and lets the app choose. A row of nothing but links is a menu.
 */
function choosesRecord({ step, move: { element, before } }: Leg): boolean {
  const target = targetOf(step);
  if (!target || !element) return false;
  if (namesRecord(target)) return true;
  const row = rowAround(before, element, target);
  const isFact = (each: ScreenElement): boolean =>
    before.children(each).length === 0 && !before.closest(each, CONTROLS);
  return row !== undefined && !before.closest(row, CHROME) && dataIn(before, row).some(isFact);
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
  const isSlot = (piece: string): boolean => slotsOf(piece).length > 0;
  const isKnown = (piece: string): boolean =>
    isSlot(piece) ||
    piecesOf(from).includes(piece) ||
    PAGE_KIND.test(piece) ||
    [pressed, wording].some((each) => each.mentions(piece.replace(/\.(html?|php|aspx?)$/, "")));
  const isCarried = ({ step }: Leg): boolean =>
    !isSetting(step) || pieces.some((piece) => piece.toLowerCase() === entryOf(step).toLowerCase());
  // A key or a token in the start has no place in a skill.
  const isPlain = piecesOf(from).every((piece) => isSlot(piece) || /^[\p{L}._-]{1,24}$/u.test(piece));
  return isPlain && pieces.every(isKnown) && legs.every(isCarried);
}

/** Nothing if the page cannot show all that the steps would have made sure of. */
function arrivalAfter(legs: Leg[], next: Leg, wording: Wording): Fact[] | undefined {
  const tree = next.move.before;
  const scene = sceneOf(tree.screen, wording.values);
  const states = legs.flatMap(({ step }) => statesOf(step)).filter((fact) => holds(fact, scene));
  // A look-up may lead to the one record that it finds. So a value must end in its field again, or choose the next target.
  const checked = new Set(textsIn([states, targetOf(next.step)]).flatMap(slotsOf));
  if (!slotsUsedBy(legs.map(({ step }) => step)).isSubsetOf(checked)) return undefined;

  const headings = tree
    .withRole("heading")
    .filter((each) => each.name && !tree.closest(each, RECORDS) && !tree.closest(each, CHROME))
    .slice(0, MAX_HEADINGS)
    .map(({ role, name }): Fact => ({ is: "shown", target: { role, name: anyNumbers(wording.shown(name)) } }));
  const facts = [...headings, ...states];
  // If these held where the steps began, an app that came to ignore the address would pass for one that obeys it.
  const origin = sceneOf((legs[0] as Leg).move.before.screen, wording.values);
  return facts.every((fact) => holds(fact, scene)) && !facts.every((fact) => holds(fact, origin)) ? facts : undefined;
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
