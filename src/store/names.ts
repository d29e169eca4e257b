// What a store may put in a path or a column.
import { hash } from "node:crypto";
import { skillSchema } from "../core/skill.js";

/** An id is safe as it is. Anything else names no skill. */
export function isSkillId(text: string): boolean {
  return skillSchema.shape.id.safeParse(text).success;
}

/** A name for any texts. It goes through JSON, which keeps apart those that are not valid Unicode. */
export function nameFor(texts: string[], length: number): string {
  return hash("sha256", JSON.stringify(texts)).slice(0, length);
}
