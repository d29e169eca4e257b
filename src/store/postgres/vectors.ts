// One table for each scope and space, so that a search never has to filter what its HNSW index finds.
import { messageOf, PreactError } from "../../core/errors.js";
import type { VectorIndex } from "../../core/store.js";
import { type Database, hashOf, type Query } from "./database.js";
import { takeTurn } from "./migrations.js";

/** pgvector's limit for an index. Longer vectors are scanned. */
const MAX_INDEXED_DIMENSIONS = 2000;
const CANDIDATES = 200;
const ROWS_PER_INSERT = 200;

export function vectorIndex(database: Database, scope: string, space: string): VectorIndex {
  const table = `${database.schema}.vectors_${hashOf(scope, space)}`;
  const exists = async (query: Query): Promise<boolean> =>
    (await query("select to_regclass($1) as found", [table]))[0]?.found !== null;
  const keysOf = (rows: { key: string }[]): string[] => rows.map(({ key }) => JSON.parse(key));

  async function create(query: Query, dimensions: number): Promise<void> {
    await takeTurn(query, "vectors");
    await query("create extension if not exists vector").catch((cause) => {
      const advice = "Install it on the server, and run as a superuser: create extension vector";
      const message = `Recalling a paraphrase needs pgvector (${messageOf(cause)}). ${advice}`;
      throw new PreactError("store_failed", message, { cause });
    });
    await query(`create table if not exists ${table} (key text primary key, vector vector(${dimensions}) not null)`);
    if (dimensions > MAX_INDEXED_DIMENSIONS) return;
    await query(
      `create index if not exists hnsw_${hashOf(scope, space)} on ${table} using hnsw (vector vector_ip_ops)`,
    );
  }

  return {
    async keys(): Promise<string[]> {
      return (await exists(database.query)) ? keysOf(await database.query(`select key from ${table}`)) : [];
    },

    async add(entries): Promise<void> {
      const dimensions = entries[0]?.vector.length;
      if (dimensions && !(await exists(database.query)))
        await database.transaction((query) => create(query, dimensions));
      for (let from = 0; from < entries.length; from += ROWS_PER_INSERT) {
        const some = entries.slice(from, from + ROWS_PER_INSERT);
        // In order, so that two machines that add the same keys do not deadlock.
        await database.query(
          `insert into ${table} select key, vector::vector from unnest($1::text[], $2::text[]) as given (key, vector)
           order by key on conflict do nothing`,
          [some.map(({ key }) => JSON.stringify(key)), some.map(({ vector }) => JSON.stringify(vector))],
        );
      }
    },

    nearest: (vector, count) =>
      database.transaction(async (query) => {
        if (!(await exists(query))) return [];
        const search = async (setting: string): Promise<string[]> => {
          await query(`set local ${setting}`);
          const sql = `select key from ${table} order by vector <#> $1::vector limit $2`;
          return keysOf(await query(sql, [JSON.stringify(vector), count]));
        };
        const found = await search(`hnsw.ef_search = ${CANDIDATES}`);
        // The index gives no more than its candidates, so only a scan can say that there are no more.
        return found.length === count ? found : search("enable_indexscan = off");
      }),
  };
}
