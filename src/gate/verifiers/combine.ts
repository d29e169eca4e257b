import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import { readVerdict, toVerifier, type Verifier, type VerifierFunction } from "../../core/verifier.js";

export interface Finding {
  passed: boolean;
  reason?: string;
  /** This no may come from a fault in the check itself, so `not` must not make a yes of it. */
  mayBeBroken?: boolean;
}

type Part = Verifier | VerifierFunction;

const partSchema = z.custom<Part>(
  (part) => typeof part === "function" || typeof Object(part).verify === "function",
  "Expected a verifier or a function",
);

/** Passes if every part does. Asks them in order, and stops at the first no. */
export function all(...parts: Part[]): Verifier {
  return combine("all", parts, async (findings) => {
    for await (const finding of findings) if (!finding.passed) return finding;
    return { passed: true };
  });
}

/** Passes if one part does. Asks them in order, and stops at the first yes. */
export function any(...parts: Part[]): Verifier {
  return combine("any", parts, firstYes);
}

/** Passes if the part says no. A part that is broken stays an error. */
export function not(part: Part): Verifier {
  return combine("not", [part], async (findings) => {
    const { passed, reason, mayBeBroken } = await firstYes(findings);
    if (!mayBeBroken) return passed ? { passed: false, reason: "the check inside not() passed" } : { passed: true };
    throw new PreactError(
      "verifier_error",
      `An assertion inside not() threw something other than a failed assertion, so it may be broken: ${reason}. ` +
        "Correct it, or use a function that returns true or false.",
    );
  });
}

async function firstYes(findings: AsyncIterable<Finding>): Promise<Finding> {
  const noes: Finding[] = [];
  for await (const finding of findings) {
    if (finding.passed) return finding;
    noes.push(finding);
  }
  return {
    passed: false,
    reason: noes.map(({ reason }) => reason ?? "a check said no").join("; and "),
    ...(noes.some(({ mayBeBroken }) => mayBeBroken) && { mayBeBroken: true }),
  };
}

function combine(
  name: string,
  parts: Part[],
  decide: (findings: AsyncIterable<Finding>) => Promise<Finding>,
): Verifier {
  const verifiers = check(z.array(partSchema).min(1), parts, `arguments for ${name}()`).map(toVerifier);
  async function* ask(...question: Parameters<VerifierFunction>): AsyncIterable<Finding> {
    for (const verifier of verifiers) yield readVerdict(await verifier.verify(...question));
  }
  return {
    sideEffects: verifiers.some(({ sideEffects }) => sideEffects),
    verify: (run, context) => decide(ask(run, context)),
  };
}
