import { messageOf } from "../../core/errors.js";
import { check, functionSchema } from "../../core/options.js";
import type { VerifiedRun, Verifier, VerifierContext } from "../../core/verifier.js";
import type { Finding } from "./combine.js";

/** Makes a verifier from code that throws, such as `expect`. It passes unless the code throws or returns `false`. */
export function assertion(test: (run: VerifiedRun, context: VerifierContext) => unknown): Verifier {
  check(functionSchema, test, "argument for assertion()");
  return {
    async verify(run, context): Promise<Finding> {
      try {
        return (await test(run, context)) === false ? { passed: false, reason: "it returned false" } : { passed: true };
      } catch (error) {
        return { passed: false, reason: messageOf(error), ...(!isFailedAssertion(error) && { mayBeBroken: true }) };
      }
    },
  };
}

/** node:assert, Chai and Vitest name their errors; Jest and Playwright attach a result. */
function isFailedAssertion(error: unknown): boolean {
  const thrown: { name?: unknown; matcherResult?: unknown } = Object(error);
  return thrown.name === "AssertionError" || thrown.matcherResult !== undefined;
}
