import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { verifierOf } from "../../src/gate/verifiers/check.js";
import { not, onScreen } from "../../src/index.js";
import { ADD, add, failed, replayed, shop, start, taught } from "../core/shop.js";

const inTable = (name) => ({ is: "shown", target: { role: "cell", name } });

it("a check is kept with its skill, and verifies a replay that brings none", async () => {
  const { agent, agentWith, world } = await taught({}, { verify: inTable("{name}") });
  expect(await agent.skills.list()).toMatchObject([{ status: "active", verify: inTable("{name}") }]);
  expect(await agentWith().run("Add customer Bob in Graz", { start })).toMatchObject({ ...replayed, verified: true });
  const renamed = { start, params: { who: "Cy", name: "Bob", town: "Graz" } };
  world.saves = false;
  expect(await agentWith().run("Add customer {who} in {town}", renamed)).toMatchObject(failed("verify_failed"));
});

it("a skill on probation is proved by its own check", async () => {
  const { agentWith, statuses } = await taught({}, { verify: inTable("{name}"), reset: undefined });
  expect(await statuses()).toEqual(["probation"]);
  expect(await agentWith().run("Add customer Bob in Graz", { start })).toMatchObject({ ...replayed, verified: true });
  expect(await statuses()).toEqual(["active"]);
});

it("after a commit of unknown fate, a stored check of a file settles the key, and one of the screen does not", async () => {
  const folder = await mkdtemp(join(tmpdir(), "checks-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const made = shop({ scripts: [add("Ada", "Bern")] });
  made.world.onAdd = () => writeFile(join(folder, "Ada"), "");
  await made.add("Ada", { verify: { is: "file", path: join(folder, "{name}") } });
  Object.assign(made.world, { status: 500, onAdd() {} });
  const again = (verify) => made.add("Bob", { key: "bob", verify }, made.agentWith());
  expect(await again()).toMatchObject({ status: "uncertain" });
  expect(await again({ is: "not", check: inTable("No {name}") })).toMatchObject({ status: "uncertain" });
  expect(await again(not(onScreen({ role: "alert" })))).toMatchObject({
    status: "uncertain",
    error: { code: "commit_unknown", message: expect.stringContaining("looks at the screen") },
  });
  await writeFile(join(folder, "Bob"), "");
  expect(await again()).toMatchObject({ status: "succeeded", verified: true });
  expect(made.count("Bob")).toBe(1);
});

it("a check that spells out today's values is used, and not kept", async () => {
  const { agent, app } = shop({ scripts: [add("Ada", "Bern")] });
  const result = await agent.run("Add customer Ada in Bern", { start, verify: inTable("Ada"), reset: app.reset });
  expect(result).toMatchObject({ verified: true, notes: [expect.stringContaining("not kept")] });
  expect((await agent.skills.get(result.skill.id)).verify).toBeUndefined();
});

it.each([{ is: "all", of: [] }, { is: "soon" }, { is: "changed" }, { is: "http", path: "elsewhere/" }, {}])(
  "%j is refused before anything is done",
  async (verify) => {
    const { agent, app } = shop();
    const run = async () => agent.run(ADD, { start, params: { name: "Ada", city: "Bern" }, verify });
    await expect(run()).rejects.toMatchObject({ code: "invalid_option" });
    expect(app.actions).toEqual([]);
  },
);

it("asks the screen, the location, the server, a file and an output", async () => {
  const server = createServer((request, response) => response.end(JSON.stringify({ asked: request.url })));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const folder = await mkdtemp(join(tmpdir(), "checks-"));
  onTestFinished(() => rm(folder, { recursive: true }).then(() => void server.close().closeAllConnections()));
  await writeFile(join(folder, "globex.txt"), "For GLOBEX");

  const { app } = shop();
  const run = { goal: "", params: { name: "Globex" }, outputs: { rows: [{ Name: "Globex", Due: "5" }] } };
  const context = { observe: () => app.observe(), signal: new AbortController().signal };
  const passes = async (check, name) => {
    const verifier = verifierOf(check, `http://127.0.0.1:${server.address().port}`);
    const verdict = await verifier.verify({ ...run, params: { name } }, context);
    return verdict === true || verdict.passed;
  };
  const checks = [
    inTable("{name}"),
    { is: "http", path: "/c/{name}", json: { asked: "/c/Globex" } },
    { is: "file", path: join(folder, "{name|lower}.txt"), contains: "{name|upper}" },
    { is: "output", name: "rows", matches: [{ Name: "{name}" }] },
    {
      is: "all",
      of: [
        { is: "at", path: "/" },
        { is: "not", check: { ...inTable("{name}"), is: "gone" } },
      ],
    },
    { is: "any", of: [{ is: "at", path: "/other" }, inTable("{name}")] },
  ];
  for (const check of checks)
    expect([await passes(check, "Globex"), await passes(check, "Hooli")], check.is).toEqual([true, false]);
  await expect(passes({ is: "not", check: inTable("{typo}") }, "Globex")).rejects.toMatchObject({
    code: "missing_param",
  });
  await expect(passes({ is: "not", check: { is: "output", name: "typo", matches: 1 } }, "Globex")).rejects.toThrow(
    /no output/,
  );
});
