import type { Executor } from "./executor.js";

/** A disturbance, such as lag or a pop-up, under which a skill can be tried. */
export interface Perturbation {
  readonly name: string;
  /** The same executor, disturbed in a way that the seed fixes. Closing it undoes the disturbance. */
  wrap(executor: Executor, options: { seed: number }): Executor;
}
