import type { Catalogue, Claim, KeyRecord, SkillStore, StoredSkill, Tally } from "../core/store.js";
import { checkedRecord, checkedSkill, checkedStanding, claimReleased, unknownVersion } from "./checks.js";
import { EMPTY, Ledger } from "./ledger.js";
import { counted } from "./tally.js";

interface Scope {
  /** Each skill's versions, in order from 1. */
  skills: Ledger;
  tallies: Map<string, Tally[]>;
  records: Map<string, KeyRecord>;
  held: Set<string>;
}

/** A store that lasts as long as the process: for tests, and for hosts with no disk. */
export function memoryStore(): SkillStore {
  const scopes = new Map<string, Scope>();

  function open(name: string): Scope {
    return scopes.getOrInsertComputed(name, () => ({
      skills: new Ledger(),
      tallies: new Map(),
      records: new Map(),
      held: new Set(),
    }));
  }

  return {
    async list(name): Promise<Catalogue> {
      return open(name).skills.catalogue();
    },

    async add(name, skill, standing): Promise<StoredSkill> {
      const { skills } = open(name);
      const versions = skills.get(skill.id).skills;
      const stored = { skill: checkedSkill(skill, versions.length + 1), standing: checkedStanding(standing) };
      skills.set(skill.id, { skills: [...versions, stored], problems: [] });
      return stored;
    },

    async setStanding(name, id, version, standing): Promise<void> {
      const { skills } = open(name);
      const versions = skills.get(id).skills;
      const stored = versions[version - 1];
      if (!stored) throw unknownVersion(id, version);
      const changed = { skill: stored.skill, standing: checkedStanding(standing) };
      skills.set(id, { skills: versions.map((each) => (each === stored ? changed : each)), problems: [] });
    },

    async remove(name, id): Promise<void> {
      const { skills, tallies } = open(name);
      skills.set(id, EMPTY);
      tallies.delete(id);
    },

    stats: {
      async add(name, id, version, replay): Promise<void> {
        const { skills, tallies } = open(name);
        if (skills.get(id).skills[version - 1]) tallies.set(id, counted(tallies.get(id) ?? [], version, replay));
      },
      get: async (name, id) => structuredClone(open(name).tallies.get(id) ?? []),
    },

    async claim(name, key): Promise<Claim | undefined> {
      const scope = open(name);
      return scope.held.has(key) ? undefined : hold(scope, key);
    },
  };
}

function hold({ held, records }: Scope, key: string): Claim {
  let isHeld = true;
  held.add(key);
  return {
    record: structuredClone(records.get(key)),
    async write(record): Promise<void> {
      if (!isHeld) throw claimReleased();
      records.set(key, checkedRecord(record));
    },
    async release(): Promise<void> {
      if (isHeld) held.delete(key);
      isHeld = false;
    },
  };
}
