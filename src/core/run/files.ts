// Which local files a run may upload. A page can talk a model into anything, so only the host names them.
import { Unsupported } from "../errors.js";
import type { RunOptions } from "../options.js";
import { plainValues } from "../secret.js";
import { escapeRegExp } from "../template.js";

export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

export class Files {
  readonly #goal: string;
  readonly #paths: Set<string>;

  constructor(goal: string, { params = {}, trials = [] }: RunOptions) {
    this.#goal = goal;
    this.#paths = new Set(
      [params, ...trials].flatMap((each) => [
        ...Object.values(plainValues(each)),
        ...Object.values(each).flatMap((value) => (Array.isArray(value) ? value : [])),
      ]),
    );
  }

  /** What the run has downloaded, it may upload. */
  add(path: string): string {
    this.#paths.add(path);
    return path;
  }

  check(paths: string[]): void {
    const stranger = paths.find((path) => !this.#paths.has(path) && !this.#inGoal(escapeRegExp(path)));
    if (stranger !== undefined)
      throw new Unsupported(`"${stranger}" may not be uploaded. Give its path in the goal or as a parameter.`);
  }

  /** The host's path for a file that is known only by its name, as a page knows it. */
  pathOf(name: string): string {
    const given = [...this.#paths].find((path) => fileNameOf(path) === name);
    return given ?? this.#inGoal(String.raw`(?:[^\s"']*[\\/])?${escapeRegExp(name)}`) ?? name;
  }

  #inGoal(pattern: string): string | undefined {
    return new RegExp(String.raw`(?<=^|[\s"'])${pattern}(?=["']|[.,;]?(\s|$))`, "u").exec(this.#goal)?.[0];
  }
}
