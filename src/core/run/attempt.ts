// One go at the task, from the start. A run has several when the gate resets the app.
import type { Outputs, Params, Values } from "../params.js";
import type { StepReport } from "../result.js";
import { plainValues } from "../secret.js";
import type { Run } from "./run.js";

export class Attempt {
  readonly run: Run;
  readonly params: Params;
  readonly outputs: Outputs = {};
  readonly steps: StepReport[] = [];
  hasDoerRun = false;
  doerActions = 0;
  readonly #isRehearsal: boolean;

  constructor(run: Run, params: Params, isRehearsal = false) {
    this.run = run;
    this.params = params;
    this.#isRehearsal = isRehearsal;
    run.vault.adopt(params);
  }

  /** The parameters that are not secret, as text. */
  get paramValues(): Values {
    const secrets = this.run.vault.names;
    return Object.fromEntries(Object.entries(plainValues(this.params)).filter(([name]) => !secrets.includes(name)));
  }

  /** What templates are filled from: the parameters, and the outputs so far. */
  get values(): Values {
    const outputs = Object.entries(this.outputs).map(([name, value]) => [name, outputText(value)]);
    return { ...Object.fromEntries(outputs), ...this.paramValues };
  }

  get hasReplayed(): boolean {
    return this.steps.some(({ rung }) => rung !== "doer");
  }

  report(step: Omit<StepReport, "ms">, startedAt: number): void {
    const report = { ...step, intent: this.run.vault.mask(step.intent), ms: Math.round(performance.now() - startedAt) };
    this.steps.push(report);
    if (!this.#isRehearsal) this.run.emit("step", report);
  }
}

export function outputText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}
