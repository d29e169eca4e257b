// The connections to Postgres, made on first use and again whenever they are lost.
import type { Pool, PoolConfig, QueryResultRow } from "pg";
import * as z from "zod";
import { asPreactError, messageOf, missingPackages, PreactError } from "../../core/errors.js";
import { nameFor } from "../names.js";
import { migrate } from "./migrations.js";

export interface PostgresOptions {
  /** Such as `postgres://user:password@host/database`. */
  connectionString: string;
  /** Where the tables are. Default: "preact". */
  schema?: string;
}

export const postgresOptions = z.strictObject({
  // pg would read any other text as the name of a database on a host called "base".
  connectionString: z
    .string("expected a URL such as postgres://user:password@host/database")
    .regex(/^postgres(ql)?:\/\//),
  schema: z
    .string()
    .regex(/^[a-z_][a-z0-9_]{0,39}$/, "expected up to 40 lower-case letters, digits and underscores")
    .optional(),
});

export type Query = <Row extends QueryResultRow>(sql: string, values?: unknown[]) => Promise<Row[]>;

const CONNECT_MS = 10_000;
const QUERY_MS = 30_000;
const POOL_SIZE = 5;

/** Any text, as one that Postgres can hold and index. */
export function hashOf(...texts: string[]): string {
  return nameFor(texts, 40);
}

/** Does the work once, or until it has succeeded. */
export function once<T>(work: () => Promise<T>): () => Promise<T> {
  let done: Promise<T> | undefined;
  return () => {
    done ??= work().catch((error) => {
      done = undefined;
      throw error;
    });
    return done;
  };
}

export class Database {
  readonly name: string;
  /** The schema's name, quoted for SQL. */
  readonly schema: string;
  readonly #connectionString: string;
  readonly #pools: Pool[] = [];
  #isClosed = false;

  constructor({ connectionString, schema = "preact" }: PostgresOptions) {
    this.#connectionString = connectionString;
    this.name = schema;
    this.schema = `"${schema}"`;
  }

  readonly query: Query = (sql, values) => this.use(async (pool) => (await pool.query(sql, values)).rows);

  /** On one lasting connection, whose locks Postgres frees when this process dies. */
  readonly session: Query = (sql, values) =>
    this.use(async () => (await (await this.#session()).query(sql, values)).rows);

  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.use((pool) => inTransaction(pool, work));
  }

  /** Gives the work a migrated database, and its failures a code. */
  async use<T>(work: (pool: Pool) => Promise<T>): Promise<T> {
    try {
      this.#checkOpen();
      await this.#migrated();
      return await work(await this.#pool());
    } catch (error) {
      // Refused on several addresses, a connection has a code and no message.
      const cause = messageOf(error) || Object(error).code;
      const advice = "Check that it is running, can be reached and has disk space, then run again.";
      throw asPreactError(error, "store_failed", () => `Postgres failed: ${cause}. ${advice}`);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#pools.splice(0).map((pool) => pool.end()));
  }

  readonly #pool = once(() => this.#open({ max: POOL_SIZE }));
  readonly #session = once(() => this.#open({ max: 1, idleTimeoutMillis: 0 }));
  readonly #migrated = once(async () => inTransaction(await this.#pool(), (query) => migrate(query, this.schema)));

  async #open(config: PoolConfig): Promise<Pool> {
    const { default: pg } = await import("pg").catch(missingPackages("Postgres", "pg"));
    this.#checkOpen();
    const pool = new pg.Pool({
      connectionString: this.#connectionString,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: QUERY_MS,
      keepAlive: true,
      allowExitOnIdle: true,
      ...config,
    });
    // A lost connection fails the query that needs it. Unheard, its event would end the host's process.
    pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    this.#pools.push(pool);
    return pool;
  }

  #checkOpen(): void {
    if (this.#isClosed)
      throw new PreactError("closed", "This Postgres store or queue has been closed. Create another.");
  }
}

async function inTransaction<T>(pool: Pool, work: (query: Query) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  try {
    // A writer that freezes midway must not hold its locks for ever.
    await client.query(
      `begin isolation level read committed; set local idle_in_transaction_session_timeout = ${QUERY_MS}`,
    );
    const result = await work(async (sql, values) => (await client.query(sql, values)).rows);
    await client.query("commit");
    client.release();
    return result;
  } catch (error) {
    // Dropping the connection rolls back, whatever state it is in.
    client.release(true);
    throw error;
  }
}
