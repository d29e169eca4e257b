import { check } from "../../core/options.js";
import type { Catalogue, SkillStore, StoredSkill, Tally } from "../../core/store.js";
import { checkedSkill, checkedStanding, unknownVersion } from "../checks.js";
import { isSkillId } from "../names.js";
import { Database, hashOf, type PostgresOptions, postgresOptions, type Query } from "./database.js";
import { Keys } from "./keys.js";
import { Mirror } from "./mirror.js";
import { vectorIndex } from "./vectors.js";

export interface PostgresStore extends SkillStore, AsyncDisposable {
  /** Ends its connections. Idle ones do not keep a process alive. */
  close(): Promise<void>;
}

// With ESM and CJS copies of the package in one process, only a global symbol tells.
const BRAND: symbol = Symbol.for("preact-sdk.postgres-store");

export function isPostgresStore(store: unknown): boolean {
  return BRAND in Object(store);
}

/** A store that any number of machines share. It connects, and creates its tables, on first use. */
export function postgresStore(options: PostgresOptions): PostgresStore {
  const database = new Database(check(postgresOptions, options, "options for postgresStore"));
  const { schema } = database;
  const keys = new Keys(database);
  const mirrors = new Map<string, Mirror>();

  /** The scope's row stays locked until the change is in, so revisions become visible in order. */
  function change<T>(scope: string, id: string, work: (query: Query, skill: string[]) => Promise<T>): Promise<T> {
    const skill = [hashOf(scope), id];
    return database.transaction(async (query) => {
      await query(
        `with next as (
           insert into ${schema}.scopes values ($1, 1)
           on conflict (scope) do update set revision = scopes.revision + 1 returning revision
         )
         insert into ${schema}.skills select $1, $2, revision from next
         on conflict (scope, id) do update set revision = excluded.revision`,
        skill,
      );
      return work(query, skill);
    });
  }

  return {
    ...{ [BRAND]: true },

    list(scope): Promise<Catalogue> {
      return mirrors.getOrInsertComputed(scope, () => new Mirror(database, hashOf(scope))).catalogue();
    },

    async add(scope, given, givenStanding): Promise<StoredSkill> {
      const [first, standing] = [checkedSkill(given, 1), checkedStanding(givenStanding)];
      return change(scope, first.id, async (query, where) => {
        const [last] = await query(`select max(version) from ${schema}.versions where scope = $1 and id = $2`, where);
        const skill = { ...first, version: (last?.max ?? 0) + 1 };
        await query(`insert into ${schema}.versions values ($1, $2, $3, $4, $5)`, [
          ...where,
          skill.version,
          JSON.stringify(skill),
          JSON.stringify(standing),
        ]);
        return { skill, standing };
      });
    },

    async setStanding(scope, id, version, given): Promise<void> {
      const standing = JSON.stringify(checkedStanding(given));
      if (!isSkillId(id)) throw unknownVersion(id, version);
      await change(scope, id, async (query, where) => {
        const changed = await query(
          `update ${schema}.versions set standing = $4 where scope = $1 and id = $2 and version = $3::float8 returning id`,
          [...where, version, standing],
        );
        if (changed.length === 0) throw unknownVersion(id, version);
      });
    },

    async remove(scope, id): Promise<void> {
      if (!isSkillId(id)) return;
      await change(scope, id, (query, where) =>
        query(`delete from ${schema}.versions where scope = $1 and id = $2`, where),
      );
    },

    claim: (scope, key) => keys.claim(scope, key),

    stats: {
      async add(scope, id, version, { succeeded, ms }): Promise<void> {
        if (!isSkillId(id)) return;
        await database.query(
          `update ${schema}.versions set succeeded = succeeded + $4, failed = failed + 1 - $4, total_ms = total_ms + $5
           where scope = $1 and id = $2 and version = $3`,
          [hashOf(scope), id, version, Number(succeeded), succeeded ? ms : 0],
        );
      },
      async get(scope, id): Promise<Tally[]> {
        if (!isSkillId(id)) return [];
        return database.query<Tally>(
          `select version, succeeded, failed, total_ms as "totalMs" from ${schema}.versions
           where scope = $1 and id = $2 and succeeded + failed > 0 order by version`,
          [hashOf(scope), id],
        );
      },
    },

    vectors: (scope, space) => vectorIndex(database, scope, space),
    close: () => database.close(),
    [Symbol.asyncDispose]: () => database.close(),
  };
}
