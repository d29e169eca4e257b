import { describeCondition } from "../../core/compile/intent.js";
import { PreactError } from "../../core/errors.js";
import { holds } from "../../core/locate/conditions.js";
import { sceneOf } from "../../core/locate/watch.js";
import type { Check, Fact } from "../../core/skill.js";
import { fill } from "../../core/template.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { all, any, not } from "./combine.js";
import { fileProbe } from "./file.js";
import { httpProbe } from "./http.js";
import { screenValues, slotValues } from "./slots.js";
import { subsetTest } from "./subset.js";

/** The verifier that a check stands for. `home` is the run's origin, the only server that a check may ask. */
export function verifierOf(check: Check, home: string): Verifier {
  return {
    verify(run, context): Verdict | Promise<Verdict> {
      // A slot with no value is an error even in a part that is never reached.
      slotValues(check, run);
      return build(check, home).verify(run, context);
    },
  };
}

function build(check: Check, home: string): Verifier {
  switch (check.is) {
    case "all":
      return all(...check.of.map((part) => build(part, home)));
    case "any":
      return any(...check.of.map((part) => build(part, home)));
    case "not":
      return not(build(check.check, home));
    case "http":
      if (!/^https?:/.test(home))
        throw new PreactError("verifier_error", "An http check needs a run that starts at a URL. Use httpProbe.");
      return httpProbe({ url: home + check.path, status: check.status, json: check.json });
    case "file":
      return fileProbe({ path: check.path, contains: check.contains, equals: check.equals });
    case "output":
      return onOutput(check);
    case "shown":
    case "gone":
    case "set":
    case "at":
      return onFact(check);
  }
}

function onOutput({ name, matches }: Extract<Check, { is: "output" }>): Verifier {
  return {
    verify(run): Verdict {
      // An error and not a no, so that `not` cannot pass on a read that never happened.
      if (!Object.hasOwn(run.outputs, name))
        throw new PreactError("verifier_error", `The run has no output "${name}". Correct the check's name.`);
      return (
        subsetTest(matches, run)(run.outputs[name]) || { passed: false, reason: `the output ${name} does not match` }
      );
    },
  };
}

function onFact(fact: Fact): Verifier {
  return {
    async verify(run, { observe }): Promise<Verdict> {
      const values = screenValues(fact, run);
      const reason = `it is not so that ${fill(describeCondition(fact), values)}`;
      return holds(fact, sceneOf(await observe(), values)) || { passed: false, reason };
    },
  };
}
