// One go at the task, from the start. A run has several when the gate resets the app.
import type { Outputs, Params, Values } from "../params.js";
import { Recovery } from "../recover/recovery.js";
import type { StepReport } from "../result.js";
import { ruledSlotsIn, withRules } from "../rules.js";
import { plainValues } from "../secret.js";
import type { Run } from "./run.js";

export class Attempt {
  readonly run: Run;
  readonly params: Params;
  readonly outputs: Outputs = {};
  readonly steps: StepReport[] = [];
  readonly recovery: Recovery = new Recovery(this);
  hasDoerRun = false;
  doerActions = 0;
  /** How many boxes it has ticked since its last commit. */
  ticks = 0;
  /** Inside a loop or a call, these lie over the parameters. */
  locals: Values = {};
  readonly isRehearsal: boolean;
  readonly #ruledSlots = new Set<string>();
  /** "Tomorrow" stays the same day if the run goes past midnight. Only a rule asks, as loading time zones is slow. */
  #today?: Temporal.PlainDate;

  constructor(run: Run, params: Params, isRehearsal = false) {
    this.run = run;
    this.params = params;
    this.isRehearsal = isRehearsal;
    run.vault.adopt(params);
  }

  /** The parameters that are not secret, as text. */
  get paramValues(): Values {
    const secrets = this.run.vault.names;
    return Object.fromEntries(
      Object.entries({ ...plainValues(this.params), ...this.locals }).filter(([name]) => !secrets.includes(name)),
    );
  }

  /** The parameters that are lists, but for one that a loop is going through. */
  get lists(): Record<string, string[]> {
    const isList = (entry: [string, unknown]): entry is [string, string[]] =>
      Array.isArray(entry[1]) && !Object.hasOwn(this.locals, entry[0]);
    return Object.fromEntries(Object.entries(this.params).filter(isList));
  }

  /** What templates are filled from: the parameters, and the outputs so far. */
  get values(): Values {
    const outputs = Object.entries(this.outputs).map(([name, value]) => [name, outputText(value)]);
    // A whole list is no value for a rule: its items are, inside their loop.
    const isList = (name: string): boolean =>
      Array.isArray(this.params[name] ?? this.outputs[name]) && !Object.hasOwn(this.locals, name);
    const slots = [...this.#ruledSlots].filter((slot) => !isList(slot.replace(/\|.*/s, "")));
    return withRules({ ...Object.fromEntries(outputs), ...this.paramValues }, slots, this.#today);
  }

  /** From now on, `values` has what the rules in these steps make. */
  learnRules(steps: unknown): void {
    for (const slot of ruledSlotsIn(steps)) this.#ruledSlots.add(slot);
    if (this.#ruledSlots.size > 0) this.#today ??= Temporal.Now.plainDateISO();
  }

  get hasReplayed(): boolean {
    return this.steps.some(({ rung }) => rung !== "doer");
  }

  report(step: Omit<StepReport, "ms">, startedAt: number): void {
    const report = { ...step, intent: this.run.vault.mask(step.intent), ms: Math.round(performance.now() - startedAt) };
    this.steps.push(report);
    if (!this.isRehearsal) this.run.emit("step", report);
  }
}

export function outputText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}
