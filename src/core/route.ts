// A route is a URL without its origin: its path, query and fragment. A skill keeps one as a template.
import type { Values } from "./params.js";
import { fill } from "./template.js";

/** A path segment, or a query's value. A query's key is no piece. */
const PIECE = /(?<=[/#=])[^/?#&=]+(?![^/?#&=]|=)/g;

export function routeOf(url: string): string {
  const { pathname, search, hash } = new URL(url);
  return pathname + search + hash;
}

/** The words of a route, in order and as a person would read them. */
export function piecesOf(route: string): string[] {
  return [...route.matchAll(PIECE)].map(({ 0: piece, index }) => decode(piece, route[index - 1]));
}

/** The reverse of `fillRoute`. Only a whole piece that is a value to the letter becomes a slot. */
export function routeTemplate(route: string, values: Values): string {
  return route.replaceAll("{", "%7B").replace(PIECE, (piece, index, whole) => {
    const names = Object.keys(values).filter((name) => values[name] === decode(piece, whole[index - 1]));
    return names.length === 1 ? `{${names[0]}}` : piece;
  });
}

/** Each value stays one piece, whatever it holds. */
export function fillRoute(template: string, values: Values): string {
  const encoded = Object.entries(values).map(([name, value]) => [name, encodeURIComponent(value.toWellFormed())]);
  return fill(template, Object.fromEntries(encoded));
}

/** Give or take how they are encoded. */
export function isSameRoute(a: string, b: string): boolean {
  const spelled = (route: string): string =>
    route.replace(PIECE, (piece, index) => encodeURIComponent(decode(piece, route[index - 1])));
  return spelled(a) === spelled(b);
}

function decode(piece: string, mark: string | undefined): string {
  return decodeOrKeep(mark === "=" ? piece.replaceAll("+", " ") : piece);
}

/** A part of a URL with its escapes undone, unless one of them is malformed. */
export function decodeOrKeep(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
