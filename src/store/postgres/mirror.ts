// This process's copy of one scope's skills. Bringing it up to date is one query, which reads only what has changed.
import { asPreactError, type PreactError } from "../../core/errors.js";
import { parseSkill } from "../../core/skill.js";
import { type Catalogue, type StoredSkill, standingSchema } from "../../core/store.js";
import { Ledger } from "../ledger.js";
import type { Database } from "./database.js";

interface Version {
  skill: string;
  standing: string;
}

interface Change {
  head: string;
  id: string | null;
  versions: Version[] | null;
}

export class Mirror {
  readonly #database: Database;
  readonly #scope: string;
  #ledger = new Ledger();
  #revision = 0;
  #last: Promise<unknown> = Promise.resolve();
  #next?: Promise<Catalogue>;

  constructor(database: Database, scope: string) {
    this.#database = database;
    this.#scope = scope;
  }

  /** Callers share the next query. One that is under way may have begun before their own write. */
  catalogue(): Promise<Catalogue> {
    this.#next ??= this.#last.then(() => {
      this.#next = undefined;
      return this.#update();
    });
    this.#last = this.#next.catch(() => {});
    return this.#next;
  }

  async #update(): Promise<Catalogue> {
    const { schema, query } = this.#database;
    const changes = await query<Change>(
      `select scopes.revision as head, skills.id, (
         select json_agg(json_build_object('skill', skill, 'standing', standing) order by version)
         from ${schema}.versions where scope = $1 and id = skills.id
       ) as versions
       from ${schema}.scopes left join ${schema}.skills on skills.scope = $1 and skills.revision > $2
       where scopes.scope = $1`,
      [this.#scope, this.#revision],
    );
    const head = Number(changes[0]?.head ?? 0);
    if (head < this.#revision) {
      // The database has been restored from a backup.
      this.#ledger = new Ledger();
      this.#revision = 0;
      return this.#update();
    }
    for (const { id, versions } of changes) if (id !== null) this.#ledger.set(id, this.#read(id, versions ?? []));
    this.#revision = head;
    return this.#ledger.catalogue();
  }

  #read(id: string, versions: Version[]): Catalogue {
    const known = new Map(this.#ledger.get(id).skills.map((stored) => [JSON.stringify(stored), stored]));
    const skills: StoredSkill[] = [];
    const problems: PreactError[] = [];
    const source = `A version of ${id} in Postgres`;
    for (const version of versions) {
      try {
        const skill = parseSkill(JSON.parse(version.skill), source);
        const stored = { skill, standing: standingSchema.parse(JSON.parse(version.standing)) };
        skills.push(known.get(JSON.stringify(stored)) ?? stored);
      } catch (error) {
        const explain = (cause: string): string => `${source} is unreadable. Remove the skill, or restore it: ${cause}`;
        problems.push(asPreactError(error, "skill_unreadable", explain));
      }
    }
    return { skills, problems };
  }
}
