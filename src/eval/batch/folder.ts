// A batch's files. Each appears whole or not at all, so that a batch which is killed can be resumed.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PreactError } from "../../core/errors.js";
import { type PlannedRun, type RunRecord, recordSchema } from "./record.js";

const MANIFEST = "manifest.jsonl";

export class BatchFolder {
  readonly #root: string;

  /** Refuses a folder in which it might overwrite the host's own files. */
  constructor(root: string) {
    this.#root = root;
    const names = existsSync(root) ? readdirSync(root).filter((name) => !name.startsWith(".")) : [];
    if (names.includes(MANIFEST)) return;
    if (names.length > 0)
      throw new PreactError("invalid_option", `${root} holds files that are not a batch's. Choose a new folder.`);
    this.announce([]);
  }

  announce(runs: PlannedRun[]): void {
    this.write(MANIFEST, runs.map((run) => `${JSON.stringify(run)}\n`).join(""));
  }

  pathOf(...names: string[]): string {
    return join(this.#root, ...names);
  }

  /** A result that is missing or damaged is none. */
  resultOf({ id }: PlannedRun): RunRecord | undefined {
    try {
      return recordSchema.parse(JSON.parse(readFileSync(this.pathOf("runs", id, "result.json"), "utf8")));
    } catch {
      return undefined;
    }
  }

  keep(run: RunRecord): void {
    this.write(join("runs", run.id, "result.json"), run);
    const why = run.error ? ` ${JSON.stringify(run.error)}` : "";
    appendFileSync(
      this.pathOf("batch.log"),
      `${new Date().toISOString()} ${run.id} ${run.outcome} ${run.ms} ms${why}\n`,
    );
  }

  write(name: string, content: string | object): void {
    const file = this.pathOf(name);
    const scratch = join(dirname(file), `.${process.pid}.tmp`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(scratch, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    renameSync(scratch, file);
  }
}
