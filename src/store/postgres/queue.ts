import * as z from "zod";
import type { Agent } from "../../core/agent.js";
import { PreactError } from "../../core/errors.js";
import type { BatchResult, Progress } from "../../core/many/report.js";
import { type BatchOptions, rowsOf } from "../../core/many/rows.js";
import { noReset } from "../../core/many/run-many.js";
import { check, checkRun, functionSchema, type RunOptions } from "../../core/options.js";
import type { Params } from "../../core/params.js";
import { isSecret, secret } from "../../core/secret.js";
import { Database, type PostgresOptions, postgresOptions } from "./database.js";
import { Jobs, type Request } from "./jobs.js";
import { isPostgresStore } from "./store.js";
import { type WorkOptions, work } from "./worker.js";

export interface QueueOptions extends PostgresOptions {
  /** A worker takes every job of its queue, so each tenant, and each verifier, needs its own. Default: "default". */
  name?: string;
  /** How long after its worker's death a job is handed out again. Give every process the same. From 10. Default: 30. */
  leaseSeconds?: number;
}

export interface SendOptions extends BatchOptions, Pick<RunOptions, "start" | "app" | "allow"> {
  /** Names in the goal whose values each worker gives, so that they are never stored. */
  secrets?: string[];
}

export interface JobQueue extends AsyncDisposable {
  /** Queues a job for each row. Sent again under the same key, only rows that have not succeeded are run. */
  send(goal: string, rows: readonly Params[], options: SendOptions): Promise<void>;
  /** Runs jobs until `signal` fires. The agent's store must be a `postgresStore` that all workers share. */
  work(agent: Agent, options?: WorkOptions): Promise<void>;
  progress(key: string): Promise<Progress>;
  /** The rows that have ended so far. */
  results(key: string): Promise<BatchResult>;
  close(): Promise<void>;
}

const queueOptions = postgresOptions.extend({
  name: z
    .string()
    .regex(/^[\w-]{1,100}$/, "expected letters, digits, hyphens and underscores")
    .default("default"),
  leaseSeconds: z.int().min(10).max(3600).default(30),
});

/** Stands in for a worker's secret while the rows are checked. */
const BLANK = secret("");

const any = z.unknown().optional();
const sendOptions = z.strictObject({
  key: any,
  idColumn: any,
  params: any,
  start: any,
  app: any,
  allow: any,
  secrets: z.array(z.string()).default([]),
});
const workOptions = z.object({
  onError: functionSchema.optional(),
  reset: noReset,
});

/** `agent.runMany` for any number of machines. */
export function jobQueue(options: QueueOptions): JobQueue {
  const { name, leaseSeconds, ...connection } = check(queueOptions, options, "options for jobQueue");
  const jobs = new Jobs(new Database(connection), name, leaseSeconds);

  return {
    async send(goal, rows, given): Promise<void> {
      const { secrets } = check(sendOptions, given, "options for send");
      const { start, app, allow, idColumn } = given;
      const blanks = Object.fromEntries(secrets.map((each) => [each, BLANK]));
      const batch = { key: given.key, idColumn, params: { ...blanks, ...given.params }, start, app, allow };
      const requests = rowsOf(goal, rows, batch).map(({ key, params: all }) => {
        const params = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== BLANK));
        const hidden = Object.keys(params).find((each) => isSecret(params[each]));
        if (hidden === undefined) return { goal, key, params: params as Request["params"], start, app, allow };
        const advice = `Send secrets: ["${hidden}"], and give each worker params: { ${hidden}: secret(…) }.`;
        throw new PreactError("invalid_option", `A secret is never stored, so no job was sent. ${advice}`);
      });
      await jobs.send(given.key, requests);
    },

    async work(agent, given = {}): Promise<void> {
      check(workOptions, given, "options for work");
      const { onError, ...runOptions } = given;
      checkRun("any goal", runOptions);
      if (!isPostgresStore(agent?.store)) {
        const advice = "Give the agent store: postgresStore({ connectionString }).";
        throw new PreactError("invalid_option", `Workers with stores of their own could repeat a commit. ${advice}`);
      }
      await work(jobs, agent, given);
    },

    progress: (key) => jobs.progress(key),
    results: (key) => jobs.results(key),
    close: () => jobs.close(),
    [Symbol.asyncDispose]: () => jobs.close(),
  };
}
