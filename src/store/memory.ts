import type { Catalogue, Claim, KeyRecord, SkillStore, StoredSkill } from "../core/store.js";
import { checkedRecord, checkedSkill, checkedStanding, claimReleased, unknownVersion } from "./checks.js";

interface Scope {
  /** Each skill's versions, in order from 1. */
  skills: Map<string, StoredSkill[]>;
  /** Dropped on every change, and made again when next asked for. */
  catalogue?: Catalogue;
  records: Map<string, KeyRecord>;
  held: Set<string>;
}

/** A store that lasts as long as the process: for tests, and for hosts with no disk. */
export function memoryStore(): SkillStore {
  const scopes = new Map<string, Scope>();

  function open(name: string): Scope {
    const scope = scopes.get(name) ?? { skills: new Map(), records: new Map(), held: new Set() };
    scopes.set(name, scope);
    return scope;
  }

  return {
    async list(name) {
      const scope = open(name);
      scope.catalogue ??= { skills: [...scope.skills.values()].flat(), problems: [] };
      return scope.catalogue;
    },

    async add(name, skill, standing) {
      const scope = open(name);
      const versions = scope.skills.get(skill.id) ?? [];
      const stored = { skill: checkedSkill(skill, versions.length + 1), standing: checkedStanding(standing) };
      scope.skills.set(skill.id, [...versions, stored]);
      scope.catalogue = undefined;
      return stored;
    },

    async setStanding(name, id, version, standing) {
      const scope = open(name);
      const versions = scope.skills.get(id);
      const stored = versions?.[version - 1];
      if (!stored) throw unknownVersion(id, version);
      versions[version - 1] = { skill: stored.skill, standing: checkedStanding(standing) };
      scope.catalogue = undefined;
    },

    async remove(name, id) {
      const scope = open(name);
      if (scope.skills.delete(id)) scope.catalogue = undefined;
    },

    async claim(name, key) {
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
    async write(record) {
      if (!isHeld) throw claimReleased();
      records.set(key, checkedRecord(record));
    },
    async release() {
      if (isHeld) held.delete(key);
      isHeld = false;
    },
  };
}
