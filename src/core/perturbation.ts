import type { Executor } from "./executor.js";

/** A disturbance, such as lag or a pop-up, under which a skill can be tried. */
export interface Perturbation {
  readonly name: string;
  /**
   * The same executor, disturbed in a way that the seed fixes. Closing it undoes the disturbance, and then closes the
   * executor. Throws `Unsupported` if the executor's platform cannot be disturbed in this way.
   */
  wrap(executor: Executor, options: { seed: number }): Executor;
}

/** The executor with some members replaced. It keeps its class, and any members of its platform's own. */
export function overriding<Inner extends Executor>(
  executor: Inner,
  members: Partial<Executor & AsyncDisposable>,
): Inner {
  return new Proxy(executor, {
    get(target, key): unknown {
      if (Object.hasOwn(members, key)) return Reflect.get(members, key);
      const member: unknown = Reflect.get(target, key);
      return typeof member === "function" ? member.bind(target) : member;
    },
    has: (target, key): boolean => Object.hasOwn(members, key) || key in target,
  });
}
