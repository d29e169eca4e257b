import * as z from "zod";
import { messageOf, missingPackages, PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { type TextExpectation, textExpectation, textJudge } from "./text.js";

const optionsSchema = z
  .strictObject(textExpectation)
  .refine(({ contains, equals }) => (contains ?? equals) !== undefined, "Give contains or equals");

/** Passes if this computer's clipboard holds what it should. What it does hold is never quoted. */
export function clipboardProbe(options: TextExpectation): Verifier {
  const expected = check(optionsSchema, options, "options for clipboardProbe()");
  return {
    async verify(run): Promise<Verdict> {
      const judge = textJudge(expected, run);
      const { default: clipboard } = await import("clipboardy").catch(
        missingPackages("clipboardProbe()", "clipboardy"),
      );
      const text = await clipboard.read().catch((cause: unknown) => {
        const message = `clipboardProbe could not read the clipboard: ${messageOf(cause)}. On Linux it needs a display and xsel.`;
        throw new PreactError("verifier_error", message, { cause });
      });
      return judge(text, "the clipboard");
    },
  };
}
