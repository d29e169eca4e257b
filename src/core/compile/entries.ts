// The templates for what a doer typed or opened.
import { appOf, isUrl } from "../apps.js";
import { nameOf } from "../locate/labels.js";
import { wordsOf } from "../locate/similarity.js";
import type { Values } from "../params.js";
import { routeOf, routeTemplate } from "../route.js";
import { literal, slotsOf, templateOf } from "../template.js";
import { isSearch } from "./appearance.js";
import type { Move } from "./moves.js";
import { assembled } from "./spellings.js";
import type { Wording } from "./wording.js";
import {
  holdsCopiedFigure,
  holdsCopiedName,
  holdsDate,
  holdsOldContent,
  holdsPartOfValue,
  isWorkedOut,
  leadsToTodaysRecord,
} from "./worked-out.js";

/** Gives nothing for a text that the doer worked out or copied by eye, since it will differ next time. */
export function typedText(text: string, move: Move, wording: Wording, earlier: Move[]): string | undefined {
  const own = forField(move, wording.values);
  const same = Object.keys(own).find((name) => own[name] === text);
  const template = same ? `{${same}}` : (assembled(text, own) ?? wording.typed(text));
  const moves = [...earlier, move];
  if (holdsDate(template, wording) || holdsCopiedFigure(template, moves, wording)) return undefined;
  const isFixed = slotsOf(template).length === 0 && text !== "";
  const sought = isFixed && soughtValue(text, move, wording);
  if (sought) return `{${sought}}`;
  const mayDiffer =
    holdsPartOfValue(template, wording) ||
    holdsCopiedName(template, moves, wording) ||
    holdsOldContent(template, moves, wording) ||
    (isFixed && !wording.mentions(text) && isWorkedOut(text, moves, wording));
  return mayDiffer ? undefined : template;
}

/** The name of the value that a search is for: searching for "acme" to find "Acme Labs" is searching for the customer. */
function soughtValue(text: string, { element }: Move, { naming }: Wording): string | undefined {
  if (!element || !isSearch(element)) return undefined;
  return Object.keys(naming).find((name) => naming[name]?.toLowerCase().includes(text.toLowerCase()));
}

/** The values, with those named after the move's field first, so that of two equal values it gets its own. */
export function forField({ element, before }: Move, values: Values): Values {
  const words = element ? wordsOf(`${nameOf(before, element)} ${element.attributes?.name ?? ""}`) : [];
  const isOwn = ([name]: [string, string]): number => Number(wordsOf(name).some((word) => words.includes(word)));
  return Object.fromEntries(Object.entries(values).sort((a, b) => isOwn(b) - isOwn(a)));
}

/** An address relative to `start`, with slots for its parameters. Gives nothing for one that fits only today's record. */
export function addressOf(
  address: string,
  start: string | undefined,
  moves: Move[],
  wording: Wording,
): string | undefined {
  if (!isUrl(address)) return templateOf(address, wording.values);
  const { origin } = new URL(address);
  if (!address.startsWith(origin)) return literal(address);
  const route = routeTemplate(routeOf(address), wording.values);
  const isAtHome = start !== undefined && appOf(address) === appOf(start);
  if (leadsToTodaysRecord(route, isAtHome ? routeOf(start) : "", moves, wording)) return undefined;
  return isAtHome && !route.startsWith("//") ? route : literal(origin) + route;
}
