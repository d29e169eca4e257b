// Where a skill was taught, kept for hosts whose callers name a skill and no page.
import { isUrl } from "../apps.js";
import { plainValues } from "../secret.js";
import type { Skill } from "../skill.js";
import { essence } from "../template.js";
import type { Run } from "./run.js";

/** A query or a fragment's parameters may hold a token, and a path with one of today's values leads to today's record. */
export function startToKeep({ options: { start = "", params = {} }, vault }: Run): Pick<Skill, "start"> {
  if (!isUrl(start)) return {};
  const { pathname, hash } = new URL(start);
  const path = pathname + (hash.includes("=") ? "" : hash);
  const values = Object.values(plainValues(params)).map((value) => essence(encodeURIComponent(value)));
  const isPersonal = vault.mask(path) !== path || values.some((value) => value && essence(path).includes(value));
  return /^\/./.test(path) && !isPersonal ? { start: path } : {};
}
