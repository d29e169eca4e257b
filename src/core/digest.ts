import { hash } from "node:crypto";

/** A short hash of JSON data that does not depend on the order of keys. */
export function digest(data: unknown): string {
  return hash("sha256", JSON.stringify(data, sortKeys)).slice(0, 16);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
