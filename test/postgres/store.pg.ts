import { describe, expect, test, vi } from "vitest";
import { postgresStore } from "../../src/store/postgres/index.js";
import { storeConformance } from "../../src/testing/index.js";
import { failed, replayed, shop, taught, uncertain } from "../core/shop.js";
import { place, server } from "./server.js";

const SENT = { request: "r", commits: [{ intent: "Press Add", fate: "unknown" }] };

describe("conformance", () => {
  for (const { name, run } of storeConformance(() => place().store())) test(name, run);
});

describe("several machines", () => {
  test("migrate at once, and each sees what another learns, retires and removes", async () => {
    const at = place();
    const stores = [at.store(), at.store(), at.store()];
    await Promise.all(stores.map((store) => store.list("default")));
    const [here, there] = [await taught({ store: stores[0] }), shop({ store: stores[1] })];
    const { skill } = await there.add("Bo");
    expect(there.doer.calls).toEqual([]);
    const [{ standing }] = (await stores[2].list("default")).skills;
    await stores[2].setStanding("default", skill.id, 1, { ...standing, status: "retired" });
    expect(await there.statuses()).toEqual(["retired"]);
    await here.agent.skills.remove(skill.id);
    expect(await there.statuses()).toEqual([]);
  });

  test("share the journal, and a key is free once its holder's connection is gone", async () => {
    const at = place();
    const [one, other] = [at.store(), at.store()];
    await (await one.claim("default", "k")).write(SENT);
    expect(await other.claim("default", "k")).toBeUndefined();
    await one.close();
    await vi.waitFor(async () => expect((await other.claim("default", "k"))?.record).toEqual(SENT), 30_000);
    await expect(one.list("default")).rejects.toMatchObject({ code: "closed" });
  });

  test("a holder outlasts a restart, unless another has taken its key", async () => {
    const at = place();
    const [one, other] = [at.store(), at.store()];
    const [kept, lost] = [await one.claim("default", "kept"), await one.claim("default", "lost")];
    await server.crash().then(server.start);
    const taken = await other.claim("default", "lost");
    await kept.write(SENT);
    await expect(lost.write(SENT)).rejects.toThrow(/another run has taken its key/);
    await lost.release();
    expect(await one.claim("default", "lost")).toBeUndefined();
    await taken.write(SENT);
  });
});

describe("a database that goes away", () => {
  test("before the commit: nothing is sent, and the same store works again later", async () => {
    const s = await taught({ store: place().store() });
    const result = await s.add("Bo", { key: "k", beforeCommit: () => server.crash().then(() => true) });
    await server.start();
    expect([result, s.presses()]).toMatchObject([failed("store_failed"), 0]);
    expect(result.error.message).not.toContain(new URL(server.connectionString).password);
    expect(await s.add("Bo", { key: "k" })).toMatchObject(replayed);
    expect(s.presses()).toBe(1);
  });

  test("after the commit: the run succeeds, and no machine sends it again", async () => {
    const at = place();
    const s = await taught({ store: at.store() });
    let crashed;
    const verify = async () => {
      crashed ??= server.crash();
      return crashed.then(() => true);
    };
    const result = await s.add("Bo", { key: "k", verify });
    await server.start();
    expect(result).toMatchObject({ ...replayed, notes: expect.arrayContaining([expect.stringMatching(/not kept/)]) });
    const other = s.agentWith({ store: at.store() });
    expect(await s.add("Bo", { key: "k", verify: undefined }, other)).toMatchObject(uncertain);
    expect(await s.add("Bo", { key: "k" }, other)).toMatchObject({ verified: true });
    expect(s.presses()).toBe(1);
  });
});

describe("bad input", () => {
  test("a wrong password is named as the cause, and is not shown", async () => {
    const url = Object.assign(new URL(server.connectionString), { password: "not-this-one" });
    await using store = postgresStore({ connectionString: url.href });
    const { error } = await shop({ store }).add("Bo", { key: "k" });
    expect(error).toMatchObject({ code: "store_failed", message: expect.stringContaining("password authentication") });
    expect(error.message).not.toContain("not-this-one");
  });

  test("a write that Postgres refuses for lack of space sends no commit, and loses no skill", async () => {
    const at = place();
    const s = await taught({ store: at.store() });
    await at.sql(`create function refuse() returns trigger language plpgsql as
      $$ begin raise disk_full using message = 'No space left on device'; end $$;
      create trigger no_space before update on keys execute function refuse();
      create trigger no_space before insert on versions execute function refuse()`);
    await expect(s.add("Bo", { key: "k" })).resolves.toMatchObject(failed("store_failed"));
    const before = await s.store.list("default");
    const [{ skill, standing }] = before.skills;
    await expect(s.store.add("default", skill, standing)).rejects.toThrow(/No space left/);
    expect(await s.store.list("default")).toBe(before);
    await at.sql("drop function refuse cascade");
    expect(await s.add("Bo", { key: "k" })).toMatchObject(replayed);
    expect(s.presses()).toBe(1);
  });

  test("damaged rows and a newer schema are reported", async () => {
    const at = place();
    const s = await taught({ store: at.store() }, { key: "k" });
    await at.sql("update versions set skill = '{'; update keys set record = '[]'");
    expect(await at.store().list("default")).toMatchObject({ skills: [], problems: [{ code: "skill_unreadable" }] });
    await expect(s.store.claim("default", "k")).rejects.toThrow(/unreadable/);
    await at.sql("insert into migrations values (99)");
    await expect(at.store().list("default")).rejects.toThrow(/newer release/);
  });

  test.each([
    [{}],
    [{ connectionString: "" }],
    [{ connectionString: "orders" }],
    [{ connectionString: "postgres://", schema: 'a"b' }],
  ])("refuses %j", (options) => {
    expect(() => postgresStore(options)).toThrow(/Invalid options for postgresStore.*expected (a URL|up to 40)/s);
  });
});

test("pgvector's index finds what a scan finds, also past its candidates", async () => {
  const index = place().store().vectors("default", "space");
  const entries = Array.from({ length: 1000 }, (_, n) => {
    const raw = Array.from({ length: 24 }, (_, d) => (Math.sin(n * 24 + d + 1) * 43758.5453) % 1);
    return { key: `${n}`, vector: raw.map((x) => x / Math.hypot(...raw)) };
  });
  await Promise.all([index.add(entries), index.add(entries.toReversed())]);
  let agreed = 0;
  for (const { vector } of entries.slice(0, 20)) {
    const score = (entry) => entry.vector.reduce((sum, x, d) => sum + x * vector[d], 0);
    const exact = entries.toSorted((a, b) => score(b) - score(a)).slice(0, 10);
    const found = await index.nearest(vector, 10);
    agreed += exact.filter(({ key }) => found.includes(key)).length;
  }
  expect(agreed).toBeGreaterThanOrEqual(198);
  expect(await index.nearest(entries[0].vector, 600)).toHaveLength(600);
});
