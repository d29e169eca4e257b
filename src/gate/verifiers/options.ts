import * as z from "zod";
import { PreactError } from "../../core/errors.js";
import type { VerifiedRun } from "../../core/verifier.js";

/** The host's own test of what a probe found. */
export type Predicate<T> = (found: T, run: VerifiedRun) => boolean | Promise<boolean>;

export function functionSchema<T>(): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === "function", "Expected a function");
}

export function checkOptions<T>(verifier: string, schema: z.ZodType<T>, options: unknown): T {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  throw new PreactError("invalid_option", `Correct the call of ${verifier}():\n${z.prettifyError(parsed.error)}`);
}
