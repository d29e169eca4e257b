// Judging a text, wherever it was found.
import * as z from "zod";
import { functionSchema } from "../../core/options.js";
import { readVerdict, type Verdict, type VerifiedRun } from "../../core/verifier.js";
import { fillSlots, notBlank } from "./slots.js";

/** The host's own test of what a probe found. */
export type Predicate<T> = (found: T, run: VerifiedRun) => boolean | Promise<boolean>;

export interface TextExpectation {
  /** Text that it must hold, with `{name}` slots, or a test of its text. */
  contains?: string | Predicate<string>;
  /** All of its text, with `{name}` slots. The kind of line break does not count, nor does one at the very end. */
  equals?: string;
}

export const textExpectation = {
  contains: z.union([z.string().min(1), functionSchema]).optional(),
  equals: z.string().optional(),
};

/** Fills the slots at once, so that a missing value is an error even when there is no text to judge. */
export function textJudge(
  { contains, equals }: TextExpectation,
  run: VerifiedRun,
): (text: string, place: string) => Promise<Verdict> {
  const part = typeof contains === "string" ? fillSlots(contains, run, notBlank) : contains;
  const whole = equals === undefined ? undefined : fillSlots(equals, run);
  return async (text, place): Promise<Verdict> => {
    const no = (why: string): Verdict => ({ passed: false, reason: `${place} ${why}` });
    if (whole !== undefined && asLines(text) !== asLines(whole)) return no(`is not exactly "${whole}"`);
    if (typeof part === "string")
      return withPlainBreaks(text).includes(withPlainBreaks(part)) || no(`does not contain "${part}"`);
    return !part || readVerdict(await part(text, run)).passed || no("failed its test");
  };
}

function withPlainBreaks(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function asLines(text: string): string {
  return withPlainBreaks(text).replace(/\n$/, "");
}
