// The tables. Scopes and keys are hashed, and JSON is kept as text: Postgres's own types refuse some strings.
import { PreactError } from "../../core/errors.js";
import type { Query } from "./database.js";

/** Append only: a database records how many of these it has had. */
const MIGRATIONS: ((schema: string) => string)[] = [
  (schema) => `
    create table ${schema}.scopes (scope text primary key, revision bigint not null);
    -- When each skill last changed. It outlasts the skill, so that other machines learn of a removal.
    create table ${schema}.skills (scope text, id text, revision bigint not null, primary key (scope, id));
    create index on ${schema}.skills (scope, revision);
    create table ${schema}.versions (
      scope text, id text, version integer, skill text not null, standing text not null,
      succeeded integer not null default 0, failed integer not null default 0, total_ms float8 not null default 0,
      primary key (scope, id, version)
    );
    create table ${schema}.keys (key text primary key, holder uuid not null, record text);
    create table ${schema}.jobs (
      id text primary key, batch text not null, index integer not null, request text not null, status text, result text
    );
    create index on ${schema}.jobs (batch, status);`,
];

/** Call it in a transaction. A database that is up to date needs no right to create anything. */
export async function migrate(query: Query, schema: string): Promise<void> {
  await takeTurn(query, schema);
  const [found] = await query(
    `select n.oid as schema, c.oid as log from pg_namespace n
     left join pg_class c on c.relnamespace = n.oid and c.relname = 'migrations' where '"' || n.nspname || '"' = $1`,
    [schema],
  );
  if (!found) await query(`create schema ${schema}`);
  if (!found?.log) await query(`create table ${schema}.migrations (number integer primary key)`);
  const { length: had } = await query(`select from ${schema}.migrations`);
  if (had > MIGRATIONS.length) {
    throw new PreactError("store_failed", `The schema ${schema} was made by a newer release. Upgrade preact-sdk.`);
  }
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index >= had) await query(`${migration(schema)}; insert into ${schema}.migrations values (${index + 1})`);
  }
}

/** Until the transaction ends, no other process gets past this call with the same name. */
export async function takeTurn(query: Query, name: string): Promise<void> {
  await query("select pg_advisory_xact_lock(hashtextextended($1, 0))", [`preact-sdk ${name}`]);
}
