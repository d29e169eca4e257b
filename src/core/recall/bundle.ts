// The text that `skills.export` writes and `skills.import` reads.
import * as z from "zod";
import { asPreactError, PreactError } from "../errors.js";
import { FORMAT, parseSkill, type Skill } from "../skill.js";
import { type Status, type StoredSkill, standingSchema } from "../store.js";

const MAX_BUNDLE_LENGTH = 32_000_000;
const MAX_CAUSE_LENGTH = 600;

const bundleSchema = z.object({
  format: z.int().min(1),
  skills: z.custom<unknown[]>(Array.isArray, "expected a list of skills"),
});
const entrySchema = standingSchema.omit({ digest: true }).extend({ skill: z.unknown() });

export interface Imported {
  skill: Omit<Skill, "version">;
  status: Status;
  reason: string;
}

export function writeBundle(versions: StoredSkill[]): string {
  const lines = versions.map(({ skill, standing: { status, reason } }) => JSON.stringify({ status, reason, skill }));
  const text = `{"format":${FORMAT},"skills":[\n${lines.join(",\n")}\n]}\n`;
  checkLength(text, "The export");
  return text;
}

/** Checks all of it, and stops at the first fault. */
export function readBundle(text: string): Imported[] {
  if (typeof text !== "string")
    throw new PreactError(
      "invalid_option",
      'skills.import takes the text of an export, as from readFile(path, "utf8").',
    );
  checkLength(text, "The import");
  const { format, skills } = reading("The import", () => bundleSchema.parse(JSON.parse(text)));
  if (format > FORMAT) {
    const problem = `The import has format ${format}, and this release reads format ${FORMAT}.`;
    throw new PreactError("skill_too_new", `${problem} Upgrade preact-sdk to use it.`);
  }
  return skills.map((entry, index) => {
    const source = `Skill ${index + 1} of the import`;
    return reading(source, () => {
      const { skill: data, status, reason } = entrySchema.parse(entry);
      // Version numbers belong to the store that gave them.
      const { version, parent, ...skill } = parseSkill(data, source);
      if (skill.steps.length === 0) throw new Error("It has no steps.");
      return { skill, status, reason };
    });
  });
}

function reading<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const cause = error instanceof z.ZodError ? new Error(z.prettifyError(error)) : error;
    const explain = (why: string): string => `${source} is not what skills.export writes. Export it again. ${why}`;
    const { code, message } = asPreactError(cause, "skill_unreadable", explain);
    throw new PreactError(code, `Nothing was imported. ${message.slice(0, MAX_CAUSE_LENGTH)}`, { cause: error });
  }
}

function checkLength({ length }: string, what: string): void {
  if (length <= MAX_BUNDLE_LENGTH) return;
  const advice = "Move smaller parts, with skills.export(ids).";
  throw new PreactError(
    "invalid_option",
    `${what} has ${length} characters, and the limit is ${MAX_BUNDLE_LENGTH}. ${advice}`,
  );
}
