// One server for each test file, and a schema for each test.
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startPostgres } from "../../scripts/postgres.js";
import { jobQueue, postgresStore } from "../../src/store/postgres/index.js";

export let server;
let schemas = 0;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.[Symbol.asyncDispose]());

/** Each store or queue has connections of its own, as another machine would. */
export function place() {
  const options = { connectionString: server.connectionString, schema: `test_${++schemas}` };
  const closing = (made) => {
    onTestFinished(() => made.close());
    return made;
  };
  return {
    options,
    store: () => closing(postgresStore(options)),
    queue: (more) => closing(jobQueue({ ...options, ...more })),
    async sql(text) {
      const client = new pg.Client(options.connectionString);
      await client.connect();
      await client.query(`set search_path = ${options.schema}, public`);
      return (await client.query(text).finally(() => client.end())).rows;
    },
  };
}
