// The jobs of one queue. Their requests and results stay in our own table; pg-boss only hands them out.
import type { Db, PgBoss } from "pg-boss";
import * as z from "zod";
import { missingPackages } from "../../core/errors.js";
import type { BatchResult, Progress, RowResult } from "../../core/many/report.js";
import { noProgress, reportOf } from "../../core/many/report.js";
import { type Database, hashOf, once } from "./database.js";
import { takeTurn } from "./migrations.js";

const requestSchema = z.strictObject({
  goal: z.string(),
  key: z.string(),
  params: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  start: z.string().optional(),
  app: z.string().optional(),
  allow: z.array(z.string()).optional(),
});

export type Request = z.infer<typeof requestSchema>;

/** One handing-out of a job. */
export interface Delivery {
  /** How often it was handed out before. */
  earlier: number;
  /** Nothing if the job has its result already. */
  request(): Promise<Request | undefined>;
  /** Says that its worker is alive. */
  renew(): Promise<void>;
  finish(result?: Omit<RowResult, "index">): Promise<void>;
  /** It is handed out again after a pause, which grows each time. */
  giveBack(): Promise<void>;
}

const ROWS_PER_INSERT = 1000;
/** pg-boss must never drop a job unreported: a worker decides when it has been tried enough. */
const FOR_EVER = { retryLimit: 1_000_000, retentionSeconds: 2 ** 31 - 1, expireInSeconds: 14 * 24 * 3600 };
const BOSS_OPTIONS = {
  // Workers supervise between jobs. With the default interval, pg-boss would free a dead one's job once a minute.
  supervise: false,
  monitorIntervalSeconds: 1,
  schedule: false,
  registerInstance: false,
  monitorVacuum: false,
  // A rebuild could outlast our limit on a query, and leave a broken index behind.
  reindex: false,
};

export class Jobs {
  readonly leaseSeconds: number;
  readonly #database: Database;
  readonly #queue: string;
  readonly #bossSchema: string;
  #running?: PgBoss;

  constructor(database: Database, queue: string, leaseSeconds: number) {
    this.#database = database;
    this.#queue = queue;
    this.#bossSchema = `${database.name}_queue`;
    this.leaseSeconds = leaseSeconds;
  }

  /** Queues, all or none, those that are new, have changed or ended without success. */
  async send(batch: string, requests: Request[]): Promise<void> {
    const boss = await this.#boss();
    const { schema } = this.#database;
    const ticket = { heartbeatSeconds: this.leaseSeconds, retryDelay: 1, retryBackoff: true };
    await this.#database.transaction(async (query) => {
      await takeTurn(query, this.#idOf(batch));
      for (let from = 0; from < requests.length; from += ROWS_PER_INSERT) {
        const some = requests.slice(from, from + ROWS_PER_INSERT);
        const due = await query<{ id: string }>(
          `insert into ${schema}.jobs
           select id, $1, $2 + n - 1, request from unnest($3::text[], $4::text[]) with ordinality as given (id, request, n)
           on conflict (id) do update set index = excluded.index, request = excluded.request, status = null, result = null
           where jobs.request <> excluded.request or jobs.status <> 'succeeded' returning id`,
          [this.#idOf(batch), from, some.map(({ key }) => this.#idOf(key)), some.map((each) => JSON.stringify(each))],
        );
        const db = { executeSql: async (sql: string, values: unknown[]) => ({ rows: await query(sql, values) }) };
        const tickets = due.map(({ id }) => ({ ...ticket, ...FOR_EVER, data: { id } }));
        await boss.insert(this.#queue, tickets, { db });
      }
    });
  }

  /** Frees the jobs of workers that have died. */
  async reclaim(): Promise<void> {
    const boss = await this.#boss();
    await boss.supervise(this.#queue);
  }

  async take(): Promise<Delivery | undefined> {
    const boss = await this.#boss();
    const [ticket] = await boss.fetch<{ id: string }>(this.#queue);
    if (!ticket) return undefined;
    const { schema, query } = this.#database;
    let taken: string | undefined;
    // Given the ticket and not just its id, pg-boss ignores a worker whose job has since gone to another.
    return {
      earlier: ticket.retryCount,
      async request(): Promise<Request | undefined> {
        const sql = `select request from ${schema}.jobs where id = $1 and status is null`;
        taken = (await query(sql, [ticket.data.id]))[0]?.request;
        return taken === undefined ? undefined : requestSchema.parse(JSON.parse(taken));
      },
      renew: async () => {
        await boss.touch(this.#queue, ticket);
      },
      finish: async (result) => {
        if (result) {
          await query(
            `update ${schema}.jobs set status = $3, result = $4
             where id = $1 and request = $2 and status is distinct from 'succeeded'`,
            [ticket.data.id, taken, result.status, JSON.stringify(result)],
          );
        }
        await boss.complete(this.#queue, ticket);
      },
      giveBack: async () => {
        await boss.fail(this.#queue, ticket);
      },
    };
  }

  async progress(batch: string): Promise<Progress> {
    const counts = await this.#database.query<{ status: string; count: number }>(
      `select coalesce(status, 'pending') as status, count(*)::integer from ${this.#database.schema}.jobs
       where batch = $1 group by status`,
      [this.#idOf(batch)],
    );
    const total = counts.reduce((sum, { count }) => sum + count, 0);
    return { ...noProgress(0), total, ...Object.fromEntries(counts.map(({ status, count }) => [status, count])) };
  }

  async results(batch: string): Promise<BatchResult> {
    const jobs = await this.#database.query<{ index: number; result: string | null }>(
      `select index, result from ${this.#database.schema}.jobs where batch = $1`,
      [this.#idOf(batch)],
    );
    const ended = jobs.flatMap(({ index, result }) => (result === null ? [] : [{ ...JSON.parse(result), index }]));
    return reportOf(jobs.length, ended);
  }

  async close(): Promise<void> {
    await this.#database.close();
    await this.#stopBoss();
  }

  #idOf(key: string): string {
    return hashOf(this.#queue, key);
  }

  readonly #boss = once(async () => {
    const { PgBoss } = await import("pg-boss").catch(missingPackages("The job queue", "pg-boss"));
    const db: Db = { executeSql: (sql, values) => this.#database.use((pool) => pool.query(sql, values)) };
    const boss = new PgBoss({ db, schema: this.#bossSchema, ...BOSS_OPTIONS });
    // Its timers fail while Postgres is away, as do the calls that matter. Unheard, the event would end the process.
    boss.on("error", () => {});
    await this.#stopBoss();
    this.#running = boss;
    await this.#database.transaction(async (query) => {
      await takeTurn(query, this.#bossSchema);
      await boss.start();
      await boss.createQueue(this.#queue);
    });
    return boss;
  });

  async #stopBoss(): Promise<void> {
    await this.#running?.stop({ graceful: false });
  }
}
