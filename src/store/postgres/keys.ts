// Run keys. A lock says that the holder is alive, and a token in the row says who may write.
import { randomUUID } from "node:crypto";
import { PreactError } from "../../core/errors.js";
import { type Claim, type KeyRecord, keyRecordSchema } from "../../core/store.js";
import { checkedRecord, claimReleased } from "../checks.js";
import { type Database, hashOf } from "./database.js";

// With these, Postgres frees the locks of a machine that has vanished after about 30 s, and not after two hours.
const LOCK = `select pg_try_advisory_lock(hashtextextended($1, 0)) as locked,
  set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '5', false),
  set_config('tcp_keepalives_count', '3', false), set_config('tcp_user_timeout', '30000', false)`;

export class Keys {
  readonly #database: Database;
  /** A connection is granted its own lock again, so runs in this process are kept apart here. */
  readonly #held = new Set<string>();

  constructor(database: Database) {
    this.#database = database;
  }

  async claim(scope: string, name: string): Promise<Claim | undefined> {
    const { schema, query, session } = this.#database;
    const key = hashOf(scope, name);
    const holder = randomUUID();
    if (this.#held.has(key)) return undefined;
    this.#held.add(key);
    let isHeld = false;

    const release = async (): Promise<void> => {
      if (!isHeld) return;
      isHeld = false;
      // If this fails the connection is dropped, and the lock with it.
      await session(
        `with unused as (delete from ${schema}.keys where key = $2 and holder = $3 and record is null)
         select pg_advisory_unlock(hashtextextended($1, 0))`,
        [schema + key, key, holder],
      ).finally(() => this.#held.delete(key));
    };

    async function write(record: KeyRecord): Promise<void> {
      if (!isHeld) throw claimReleased();
      const written = await query(
        `update ${schema}.keys set record = $3 where key = $1 and holder = $2
         returning set_config('synchronous_commit', 'on', true)`,
        [key, holder, JSON.stringify(checkedRecord(record))],
      );
      if (written.length > 0) return;
      const problem = "This run lost its connection to Postgres, and another run has taken its key";
      throw new PreactError("store_failed", `${problem}. Run again for the result.`);
    }

    try {
      isHeld = (await session(LOCK, [schema + key]))[0]?.locked === true;
    } finally {
      if (!isHeld) this.#held.delete(key);
    }
    if (!isHeld) return undefined;
    try {
      const [row] = await query<{ record: string | null }>(
        `insert into ${schema}.keys (key, holder) values ($1, $2)
         on conflict (key) do update set holder = $2 returning record`,
        [key, holder],
      );
      return { record: recordOf(row?.record ?? null, name), write, release };
    } catch (error) {
      await release().catch(() => {});
      throw error;
    }
  }
}

function recordOf(text: string | null, name: string): KeyRecord | undefined {
  try {
    return text === null ? undefined : keyRecordSchema.parse(JSON.parse(text));
  } catch (cause) {
    const advice = "Its work may be done: look in the app, and use a new key if it is not.";
    throw new PreactError("store_failed", `The record of the key "${name}" is unreadable. ${advice}`, { cause });
  }
}
