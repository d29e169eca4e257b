import { PreactError } from "../../core/errors.js";
import type { Values } from "../../core/params.js";
import { ruledSlotsIn, withRules } from "../../core/rules.js";
import { isSecret, plainValues } from "../../core/secret.js";
import { textsIn } from "../../core/step.js";
import { rewrite, slotsOf } from "../../core/template.js";
import type { VerifiedRun } from "../../core/verifier.js";

/** Fills every slot, or throws. `place` makes a value fit for where it goes, or refuses it. */
export function fillSlots(
  template: string,
  run: VerifiedRun,
  place: (value: string, name: string) => string = (value) => value,
): string {
  return rewrite(template, { text: String, slot: (slot) => place(slotValue(slot, run), slot) });
}

/** The value of each slot in a piece of data. Throws if one has none. */
export function slotValues(data: unknown, run: VerifiedRun): Values {
  const slots = [...textsIn(data).flatMap(slotsOf), ...ruledSlotsIn(data)].filter((slot) => !/^@[^|]*$/.test(slot));
  return Object.fromEntries(slots.map((slot) => [slot, slotValue(slot, run)]));
}

/** The same, for what is sought on a screen. */
export function screenValues(data: unknown, run: VerifiedRun): Values {
  return Object.fromEntries(
    Object.entries(slotValues(data, run)).map(([slot, value]) => [slot, notBlank(value, slot)]),
  );
}

/** A slot with a rule, such as `name|lower`, has what the rule makes of its value. */
function slotValue(slot: string, run: VerifiedRun): string {
  const [name = "", rule] = slot.split("|");
  if (rule === undefined) return givenValue(name, run);
  return withRules(name.startsWith("@") ? {} : { [name]: givenValue(name, run) }, [slot])[slot] as string;
}

/** The host's parameter, else the run's output: what the run read never overrules what the host asked for. */
function givenValue(name: string, { params, outputs }: VerifiedRun): string {
  const values: Values = plainValues(params);
  if (Object.hasOwn(values, name)) return values[name] as string;
  if (isSecret(params[name])) throw unfit(name, "is a secret, which never fills a verifier's slot");
  const output = Object.hasOwn(outputs, name) ? outputs[name] : undefined;
  if (output !== undefined && typeof output !== "object") return String(output);
  throw new PreactError(
    "missing_param",
    `The verifier's {${name}} has no value. Pass it in params (values inferred from the goal do not reach a ` +
      "verifier), or read it as an output. For a plain brace, write {{.",
  );
}

/** Where a blank value would make a check pass on anything. */
export function notBlank(value: string, name: string): string {
  if (value.trim() === "") throw unfit(name, "is blank, so the check would prove nothing");
  return value;
}

/** In a path, a value must name something, and not the folder itself or its parent. */
export function pathPart(value: string, name: string): string {
  if (/^[. ]+$/.test(notBlank(value, name))) throw unfit(name, "is only dots, so it would point somewhere else");
  return value;
}

export function unfit(name: string, why: string): PreactError {
  return new PreactError("verifier_error", `The value of {${name}} ${why}. Use another, or verify with a function.`);
}
