// What the requests that a step sent say about its fate.
import { appOf } from "./apps.js";
import type { Write } from "./executor.js";
import { pathOf } from "./locate/conditions.js";
import type { Values } from "./params.js";
import { decodeOrKeep } from "./route.js";
import type { ExpectedWrite } from "./skill.js";
import type { Fate } from "./store.js";
import { essence, literal, matcher } from "./template.js";

const MAX_EXPECTED = 3;
/** A shorter value counts as sent only when it is a whole field. */
const MIN_EMBEDDED_LENGTH = 4;
const REQUEST_TIMEOUT = 408;
const RESENT = "lost its connection and was sent again by the browser, so it may have been done twice";

/** The method of a message through a socket. It has no answer of its own, so it is always in the background. */
export const SOCKET = "SOCKET";

export function usesSocket(writes: readonly Write[] = []): boolean {
  return writes.some(({ method }) => method === SOCKET);
}

export function fateOf(writes: readonly Write[]): Fate {
  const fates = new Set(writes.map(fateOfOne));
  // If part of it went through, the whole may not be sent again.
  return fates.size === 1 ? ([...fates][0] as Fate) : "unknown";
}

function fateOfOne({ status }: Write): Fate {
  if (typeof status !== "number" || status >= 500 || status === REQUEST_TIMEOUT) return "unknown";
  return status >= 400 ? "refused" : "accepted";
}

/** The writes that an action caused in its own app, or that carry the run's values, as opposed to analytics. */
export function relevantWrites(writes: readonly Write[], location: string, values: Values): Write[] {
  const isOurs = (write: Write): boolean =>
    siteOf(write.url) === siteOf(location) || carriedBy(write, values).length > 0;
  return writes.filter((write) => !write.background && isOurs(write));
}

/** The fewest accepted writes that between them carry all the values that were sent. */
export function expectedWrites(writes: readonly Write[], values: Values): ExpectedWrite[] {
  const accepted = writes
    .filter((write) => fateOfOne(write) === "accepted")
    .map((write) => ({ method: write.method, path: pathPattern(write.url, values), carries: carriedBy(write, values) }))
    .sort((a, b) => b.carries.length - a.carries.length);
  const covered = new Set<string>();
  return accepted
    .filter(({ carries }, index) => {
      const adds = index === 0 || carries.some((name) => !covered.has(name));
      for (const name of carries) covered.add(name);
      return adds;
    })
    .slice(0, MAX_EXPECTED);
}

export function isExpected(write: Write, { method, path, carries }: ExpectedWrite, values: Values): boolean {
  const carried = carriedBy(write, values);
  if (!carries.every((name) => carried.includes(name) || essence(values[name] ?? "") === "")) return false;
  // The values are proof enough when the endpoint has moved.
  return goesTo(write, { method, path, carries }, values) || (carries.length > 0 && !write.background);
}

export function goesTo(write: Write, { method, path }: ExpectedWrite, values: Values): boolean {
  return write.method === method && matcher(path, values)(decodeOrKeep(pathOf(write.url)));
}

export function describeWrite({ method, url, status }: Write): string {
  if (status === "resent") return `${method} ${pathOf(url)} ${RESENT}`;
  const answer = typeof status === "number" ? `was answered ${status}` : "got no answer";
  return `${method} ${pathOf(url)} ${answer}`;
}

/** A path with its parameters as slots and its ids as wildcards. */
export function pathPattern(url: string, values: Values): string {
  const segments = pathOf(url).split("/").map(decodeOrKeep);
  const pattern = segments.map((segment) => {
    const name = Object.keys(values).find((each) => segment !== "" && values[each] === segment);
    if (name) return `{${name}}`;
    const isSlug = Object.values(values).some((value) => essence(value) && essence(segment).includes(essence(value)));
    return isSlug || /\d|\{/.test(segment.replace(/^v\d$/, "")) ? "{*}" : literal(segment);
  });
  return pattern.join("/");
}

function carriedBy(write: Write, values: Values): string[] {
  const fields = fieldsOf(write);
  const essences = fields.map(essence);
  return Object.keys(values).filter((name) => {
    const value = values[name] ?? "";
    const wanted = essence(value);
    if (wanted === "") return false;
    const number = Number(value.replaceAll(",", ""));
    const isNumber = (field: string): boolean => field !== "" && Number(field) === number;
    const isInside = (field: string): boolean => wanted.length >= MIN_EMBEDDED_LENGTH && field.includes(wanted);
    return essences.includes(wanted) || fields.some(isNumber) || (Number.isNaN(number) && essences.some(isInside));
  });
}

function fieldsOf({ url, body = "" }: Write): string[] {
  const { pathname, searchParams } = new URL(url);
  return [...pathname.split("/").map(decodeOrKeep), ...searchParams.values(), ...fieldsOfBody(body)];
}

function fieldsOfBody(body: string): string[] {
  const leaves: string[] = [];
  try {
    JSON.parse(body, (_key, value) => (typeof value === "object" ? value : leaves.push(String(value))));
    return leaves;
  } catch {
    return [body, ...body.split("\r\n"), ...new URLSearchParams(body).values()];
  }
}

/** Near enough to the registrable domain: an app's API is often on a sister host or another port. */
function siteOf(url: string): string {
  return appOf(url)
    .replace(/^.*\/\/|:\d+$/g, "")
    .split(".")
    .slice(-2)
    .join(".");
}
