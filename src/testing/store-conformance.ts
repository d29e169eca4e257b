import assert from "node:assert/strict";
import { FORMAT, type Skill } from "../core/skill.js";
import type { Claim, KeyRecord, SkillStore, Standing } from "../core/store.js";
import type { ConformanceCase } from "./conformance.js";

const SCOPE = "default";
const ACTIVE: Standing = { status: "active", reason: "It passed.", digest: "a" };
const RETIRED: Standing = { status: "retired", reason: "It was replaced.", digest: "a" };
const SENT: KeyRecord = { request: "r", commits: [{ intent: "Press Refund", fate: "unknown" }] };
const DONE: KeyRecord = {
  request: "r",
  commits: [{ intent: "Press Refund", fate: "accepted" }],
  result: { verified: true, mode: "replay", outputs: { total: "€ 12", rows: [1, { paid: null }] } },
};
/** Texts that a careless store would confuse with each other, or take for a path or a query. */
const AWKWARD_TEXTS = [
  ...["", " ", ".", "..", "../a", "a/b", "a\\b", "a-b", "a", "A", "a.", "a\n", "a\0", "con", "__proto__"],
  ...["%", "it's", "\u00e9", "e\u0301", "\ud800", "\ud801", `${"x".repeat(5000)}1`, `${"x".repeat(5000)}2`],
];

const CASES: Record<string, (store: SkillStore) => Promise<void>> = {
  async "starts empty"(store): Promise<void> {
    const { skills, problems } = await store.list(SCOPE);
    assert.deepEqual([skills, problems], [[], []]);
  },

  async "gives back what was added, numbering each skill's versions from 1"(store): Promise<void> {
    const heal = { ...sample("refund"), parent: 1, outputs: ["total"] };
    await store.add(SCOPE, sample("refund"), RETIRED);
    const added = await store.add(SCOPE, heal, ACTIVE);
    await store.add(SCOPE, sample("export"), ACTIVE);
    assert.deepEqual(added, { skill: { ...heal, version: 2 }, standing: ACTIVE });
    assert.deepEqual(await summary(store), ["export 1 active", "refund 1 retired", "refund 2 active"]);
    const listed = (await store.list(SCOPE)).skills.find(({ skill }) => skill.version === 2);
    assert.deepEqual(listed, added);
  },

  async "gives racing writers a number each"(store): Promise<void> {
    const added = await Promise.all([1, 2, 3, 4, 5, 6].map(() => store.add(SCOPE, sample("refund"), ACTIVE)));
    assert.deepEqual(added.map(({ skill }) => skill.version).sort(), [1, 2, 3, 4, 5, 6]);
    assert.equal((await summary(store)).length, 6);
  },

  async "keeps its own copy of what it is given"(store): Promise<void> {
    const [skill, standing, record] = [sample("refund"), { ...ACTIVE }, structuredClone(SENT)];
    await store.add(SCOPE, skill, standing);
    await withKey(store, SCOPE, "k", (claim) => claim.write(record));
    skill.steps.pop();
    standing.status = "rejected";
    record.commits.pop();
    const { skills } = await store.list(SCOPE);
    assert.deepEqual(skills, [{ skill: { ...sample("refund"), version: 1 }, standing: ACTIVE }]);
    assert.deepEqual(await recordOf(store, SCOPE, "k"), SENT);
  },

  async "refuses a skill that it could not read back"(store): Promise<void> {
    await assert.rejects(store.add(SCOPE, sample("../refund"), ACTIVE));
    await assert.rejects(store.add(SCOPE, { ...sample("refund"), phrasings: [] }, ACTIVE));
    assert.deepEqual(await summary(store), []);
  },

  async "changes one version's standing, and back"(store): Promise<void> {
    await store.add(SCOPE, sample("refund"), ACTIVE);
    await store.add(SCOPE, sample("refund"), ACTIVE);
    await store.setStanding(SCOPE, "refund", 1, RETIRED);
    assert.deepEqual(await summary(store), ["refund 1 retired", "refund 2 active"]);
    await store.setStanding(SCOPE, "refund", 1, ACTIVE);
    assert.deepEqual(await summary(store), ["refund 1 active", "refund 2 active"]);
  },

  async "says unknown_skill for the standing of a version that it lacks"(store): Promise<void> {
    await store.add(SCOPE, sample("refund"), ACTIVE);
    await assert.rejects(store.setStanding(SCOPE, "refund", 2, RETIRED), { code: "unknown_skill" });
    await assert.rejects(store.setStanding("other", "refund", 1, RETIRED), { code: "unknown_skill" });
    for (const id of AWKWARD_TEXTS) {
      await assert.rejects(store.setStanding(SCOPE, id, 1, RETIRED), { code: "unknown_skill" });
    }
  },

  async "removes every version of a skill, and nothing else"(store): Promise<void> {
    for (const id of ["refund", "refund", "refund-all"]) await store.add(SCOPE, sample(id), ACTIVE);
    await store.add("other", sample("refund"), ACTIVE);
    assert.equal((await summary(store)).length, 3);
    for (const id of ["refund", "refund", ...AWKWARD_TEXTS]) await store.remove(SCOPE, id);
    assert.deepEqual(await summary(store), ["refund-all 1 active"]);
    assert.deepEqual(await summary(store, "other"), ["refund 1 active"]);
  },

  async "lists the very same catalogue until something changes, and never alters one"(store): Promise<void> {
    await store.add(SCOPE, sample("refund"), ACTIVE);
    const before = await store.list(SCOPE);
    await withKey(store, SCOPE, "k", (claim) => claim.write(SENT));
    assert.equal(await store.list(SCOPE), before);
    await store.add(SCOPE, sample("export"), ACTIVE);
    await store.setStanding(SCOPE, "refund", 1, RETIRED);
    assert.notEqual(await store.list(SCOPE), before);
    assert.deepEqual(before.skills, [{ skill: { ...sample("refund"), version: 1 }, standing: ACTIVE }]);
  },

  async "keeps the objects of versions that have not changed"(store): Promise<void> {
    await store.add(SCOPE, sample("refund"), ACTIVE);
    const [first] = (await store.list(SCOPE)).skills;
    await store.add(SCOPE, sample("refund"), ACTIVE);
    assert.ok(first && (await store.list(SCOPE)).skills.includes(first));
  },

  async "keeps scopes apart, whatever their text"(store): Promise<void> {
    for (const [index, scope] of AWKWARD_TEXTS.entries()) {
      await store.add(scope, sample(`skill-${index}`), ACTIVE);
      await withKey(store, scope, "k", (claim) => claim.write({ ...SENT, request: `${index}` }));
    }
    for (const [index, scope] of AWKWARD_TEXTS.entries()) {
      assert.deepEqual(await summary(store, scope), [`skill-${index} 1 active`]);
      assert.equal((await recordOf(store, scope, "k"))?.request, `${index}`);
    }
  },

  async "keeps keys apart, whatever their text"(store): Promise<void> {
    for (const [index, key] of AWKWARD_TEXTS.entries()) {
      await withKey(store, SCOPE, key, (claim) => claim.write({ ...SENT, request: `${index}` }));
    }
    for (const [index, key] of AWKWARD_TEXTS.entries()) {
      assert.equal((await recordOf(store, SCOPE, key))?.request, `${index}`);
    }
  },

  async "hands a key's last record to its next holder"(store): Promise<void> {
    assert.equal(await recordOf(store, SCOPE, "k"), undefined);
    await withKey(store, SCOPE, "k", async (claim) => {
      assert.equal(claim.record, undefined);
      await claim.write(SENT);
      await claim.write(DONE);
    });
    assert.deepEqual(await recordOf(store, SCOPE, "k"), DONE);
  },

  async "gives a key to one of several racing runs, and holds up no other key"(store): Promise<void> {
    const claims = await Promise.all([1, 2, 3, 4, 5, 6].map(() => store.claim(SCOPE, "k")));
    try {
      assert.equal(claims.filter(Boolean).length, 1);
      assert.equal(await store.claim(SCOPE, "k"), undefined);
      assert.equal(await recordOf(store, SCOPE, "other"), undefined);
      assert.equal(await recordOf(store, "other", "k"), undefined);
    } finally {
      for (const claim of claims) await claim?.release();
    }
  },

  async "lets a released claim neither write nor release the next holder's"(store): Promise<void> {
    const old = await withKey(store, SCOPE, "k", async (claim) => claim);
    await withKey(store, SCOPE, "k", async () => {
      await assert.rejects(old.write(SENT));
      await old.release();
      assert.equal(await store.claim(SCOPE, "k"), undefined);
    });
    assert.equal(await recordOf(store, SCOPE, "k"), undefined);
  },

  async "counts replays by version and scope until the skill is removed, if it has stats"(store): Promise<void> {
    const { stats } = store;
    if (!stats) return;
    for (const scope of [SCOPE, SCOPE, "other"]) await store.add(scope, sample("refund"), ACTIVE);
    const before = await store.list(SCOPE);
    await Promise.all([2, 2, 1, 3].map((version) => stats.add(SCOPE, "refund", version, { succeeded: true, ms: 10 })));
    await stats.add(SCOPE, "refund", 2, { succeeded: false, ms: 500 });
    assert.deepEqual(await stats.get(SCOPE, "refund"), [
      { version: 1, succeeded: 1, failed: 0, totalMs: 10 },
      { version: 2, succeeded: 2, failed: 1, totalMs: 20 },
    ]);
    assert.equal(await store.list(SCOPE), before);
    assert.deepEqual(await stats.get("other", "refund"), []);
    for (const id of AWKWARD_TEXTS) assert.deepEqual(await stats.get(SCOPE, id), []);
    await store.remove(SCOPE, "refund");
    await store.add(SCOPE, sample("refund"), ACTIVE);
    assert.deepEqual(await stats.get(SCOPE, "refund"), []);
  },

  async "finds the nearest vectors within one scope and space, if it has vectors"(store): Promise<void> {
    const index = store.vectors?.(SCOPE, "space");
    if (!index) return;
    const [east, north] = [
      { key: "east", vector: [1, 0] },
      { key: "north", vector: [0, 1] },
    ];
    assert.deepEqual(await index.nearest([1, 0], 5), []);
    await index.add([east, north]);
    await index.add([north, { key: "west", vector: [-1, 0] }]);
    await store.vectors?.(SCOPE, "wider").add([{ key: "up", vector: [0, 0, 1] }]);
    assert.deepEqual([...(await index.keys())].sort(), ["east", "north", "west"]);
    assert.deepEqual(await index.nearest([0.6, 0.8], 2), ["north", "east"]);
    assert.deepEqual(await store.vectors?.(SCOPE, "space").nearest([-0.8, 0.6], 5), ["west", "north", "east"]);
    assert.deepEqual(await store.vectors?.("other", "space").nearest([1, 0], 5), []);
  },
};

/**
 * What every `SkillStore` must do. `makeStore` gives a new, empty store for each case.
 *
 * @example
 * for (const { name, run } of storeConformance(memoryStore)) test(name, run);
 */
export function storeConformance(makeStore: () => SkillStore | Promise<SkillStore>): ConformanceCase[] {
  return Object.entries(CASES).map(([name, check]) => ({ name, run: async () => check(await makeStore()) }));
}

function sample(id: string): Omit<Skill, "version"> {
  return {
    format: FORMAT,
    id,
    app: "https://billing.example",
    phrasings: [{ text: "Refund the invoice of {customer}" }],
    params: { customer: { type: "text" } },
    outputs: [],
    steps: [{ type: "click", intent: 'Press "Refund" ✓', target: { role: "button", name: "Refund" }, commit: true }],
  };
}

async function summary(store: SkillStore, scope: string = SCOPE): Promise<string[]> {
  const { skills, problems } = await store.list(scope);
  assert.deepEqual(problems, []);
  return skills.map(({ skill, standing }) => `${skill.id} ${skill.version} ${standing.status}`).sort();
}

async function withKey<T>(
  store: SkillStore,
  scope: string,
  key: string,
  use: (claim: Claim) => Promise<T>,
): Promise<T> {
  const claim = await store.claim(scope, key);
  assert.ok(claim, "a key that nobody holds could not be claimed");
  return use(claim).finally(() => claim.release());
}

function recordOf(store: SkillStore, scope: string, key: string): Promise<KeyRecord | undefined> {
  return withKey(store, scope, key, async ({ record }) => record);
}
