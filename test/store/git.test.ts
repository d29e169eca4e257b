import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { fileStore } from "../../src/store/file.js";
import { newDirectory, skill, standing, summary } from "./fixtures.js";

test("branches that learned and healed merge without a conflict, and the store opens whole", async () => {
  const directory = newDirectory();
  const store = fileStore(directory);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: dirname(directory), env, stdio: "pipe" });
  const commit = () => [git("add", "."), git("commit", "-m", "Learn")];

  git("init", "-b", "base");
  await store.add("s", skill("refund", "base"), standing());
  const claim = await store.claim("s", "order-1");
  await claim.write({ request: "r", commits: [] });
  commit();
  await claim.release();
  expect(String(git("ls-files"))).toMatch(/^(\.preact\/skills\/s\/refund\/\S+\n){2}$/);

  for (const [branch, status] of [
    ["left", "quarantined"],
    ["right", "active"],
  ]) {
    git("checkout", "-b", branch, "base");
    await store.add("s", skill(branch), standing());
    await store.setStanding("s", "refund", 1, standing(status, branch));
    await store.add("s", skill("refund", `${branch} heal`, { parent: 1 }), standing());
    await store.add("s", skill("refund", `${branch} heal again`, { parent: 2 }), standing());
    expect(await summary(store)).toHaveLength(4);
    commit();
  }
  git("merge", "left", "-m", "Merge");

  const merged = await store.list("s");
  expect(merged.problems).toEqual([]);
  expect(await fileStore(directory).list("s")).toEqual(merged);
  expect(await summary(store)).toEqual([
    "left 1 active",
    "refund 1 quarantined",
    ...[2, 3, 4, 5].map((version) => `refund ${version} active`),
    "right 1 active",
  ]);
  const named = (text) => merged.skills.find(({ skill }) => skill.phrasings[0].text === text).skill;
  for (const branch of ["left", "right"]) {
    expect(named(`${branch} heal`).parent).toBe(1);
    expect(named(`${branch} heal again`).parent).toBe(named(`${branch} heal`).version);
  }

  await store.setStanding("s", "refund", 3, standing("retired"));
  expect((await store.add("s", skill("refund", "later", { parent: 5 }), standing())).skill.version).toBe(6);
  const later = (await store.list("s")).skills;
  expect(later.map(({ skill }) => skill)).toEqual(expect.arrayContaining(merged.skills.map(({ skill }) => skill)));
  expect((await summary(store)).filter((line) => line.endsWith("retired"))).toEqual(["refund 3 retired"]);
});
