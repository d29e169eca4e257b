// What every store checks before it writes, so that nothing goes in that could not be read back.
import * as z from "zod";
import { PreactError } from "../core/errors.js";
import { parseSkill, type Skill } from "../core/skill.js";
import { type KeyRecord, keyRecordSchema, type Standing, standingSchema } from "../core/store.js";

export function checkedSkill(skill: Omit<Skill, "version">, version: number): Skill {
  return parseSkill({ ...skill, version }, "The skill to be stored");
}

export function checkedStanding(standing: Standing): Standing {
  return checked(standingSchema, standing, "standing");
}

export function checkedRecord(record: KeyRecord): KeyRecord {
  return checked(keyRecordSchema, record, "key record");
}

export function unknownVersion(id: string, version: number): PreactError {
  return new PreactError(
    "unknown_skill",
    `The store has no version ${version} of the skill ${JSON.stringify(id)}. agent.skills.list() shows what it has.`,
  );
}

export function claimReleased(): PreactError {
  return new PreactError("store_failed", "This key was released, so its record was not written. Claim it again first.");
}

function checked<T>(schema: z.ZodType<T>, data: T, what: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new PreactError("invalid_option", `The ${what} was not stored. Correct it:\n${z.prettifyError(parsed.error)}`);
}
