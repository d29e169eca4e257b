// Recovery's events as files.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Agent } from "../../core/agent.js";
import { check } from "../../core/options.js";
import type { Diagnosis, Remedy, StepReport } from "../../core/result.js";

/**
 * Appends to `diagnosis.jsonl` in the folder a line for each trouble and each step that went through, and to
 * `recovery.jsonl` a line for each remedy, until the result is disposed of.
 */
export function logRecovery(agent: Agent, folder: string): Disposable {
  mkdirSync(check(z.string().min(1), folder, "folder for logRecovery"), { recursive: true });
  const [diagnoses, remedies] = [join(folder, "diagnosis.jsonl"), join(folder, "recovery.jsonl")];
  for (const file of [diagnoses, remedies]) appendFileSync(file, "");
  const write = (file: string, line: object): void =>
    appendFileSync(file, `${JSON.stringify({ time: new Date().toISOString(), ...line })}\n`);

  const onStep = ({ intent }: StepReport): void => write(diagnoses, { intent, trouble: "none" });
  const onDiagnosis = (diagnosis: Diagnosis): void => write(diagnoses, diagnosis);
  const onRemedy = (remedy: Remedy): void => write(remedies, remedy);
  agent.on("step", onStep).on("diagnosis", onDiagnosis).on("recovery", onRemedy);
  return {
    [Symbol.dispose]: () => void agent.off("step", onStep).off("diagnosis", onDiagnosis).off("recovery", onRemedy),
  };
}
