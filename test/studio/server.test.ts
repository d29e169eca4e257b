import { request } from "node:http";
import { createAgent, memoryStore, secret } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import { diffSkills, startStudio } from "preact-sdk/studio";
import { expect, onTestFinished, test } from "vitest";
import { graphOf } from "../../src/hosts/studio/page/graph.js";
import { Runs } from "../../src/hosts/studio/runs.js";

const agent = createAgent({ executor: playwright(), store: memoryStore() });

async function start() {
  const studio = await startStudio({ agent });
  onTestFinished(studio.close);
  // Unlike fetch, this may set any header.
  const ask = (path, headers = {}, body = undefined) =>
    new Promise((resolve, reject) =>
      request(new URL(path, studio.url), { method: body ? "POST" : "GET", headers }, async (response) =>
        resolve([response.statusCode, Buffer.concat(await response.toArray()).toString()]),
      )
        .on("error", reject)
        .end(body),
    );
  return { ...studio, ask };
}

test("only the studio's own page, with the token, is answered", async () => {
  const { url, ask } = await start();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  expect(await ask("skills", { origin: new URL(url).origin })).toEqual([200, "[]"]);
  for (const path of ["/", "/skills", "/wrong/", "/wrong/skills", "/wrong/script.js"])
    expect((await ask(path))[0]).toBe(401);
  for (const headers of [
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { host: "other.example" },
    { "sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors" },
  ]) {
    expect((await ask("skills", headers))[0]).toBe(403);
    expect((await ask("stop", headers, "{}"))[0]).toBe(403);
  }
});

test("bad requests and a busy port get a reason", async () => {
  const { url, ask } = await start();
  expect(await ask("runs", {}, "not JSON")).toEqual([400, expect.stringContaining("Invalid request")]);
  expect(await ask("skills/none/approve", {}, '{"version":1}')).toEqual([
    400,
    expect.stringContaining("no skill none"),
  ]);
  expect((await ask("runs", {}, "x".repeat(100_001)))[0]).toBe(413);
  await expect(startStudio({ agent, port: Number(new URL(url).port) })).rejects.toThrow("cannot use port");
});

const click = (name, more = {}) => ({ type: "click", intent: name, target: { role: "button", name }, ...more });

test("a diff shows what changed, even where the words are the same, and ignores hints", () => {
  const skillOf = (...steps) => ({ app: "app", phrasings: [], params: {}, outputs: [], steps });
  const changes = (from, to) =>
    diffSkills(from, to).flatMap(({ change, text }) => (change === "same" ? [] : `${change} ${text}`));
  const old = skillOf(click("Open"), click("Save"));
  expect(changes(old, skillOf(click("Open"), click("More"), click("Save")))).toEqual(["added More"]);
  const hinted = click("Save", { target: { hints: { id: "a" }, name: "Save", role: "button" } });
  expect(changes(old, skillOf(click("Open"), hinted))).toEqual([]);
  expect(changes(old, skillOf(click("Open"), click("Save", { count: 2 })))).toEqual([
    expect.stringMatching(/^removed Save/),
    expect.stringMatching(/^added Save.*"count":2/),
  ]);
});

test("branches part and meet again, and a loop leads back", () => {
  const { nodes, edges } = graphOf([
    { type: "branch", intent: "Way", cases: [{ steps: [] }, { steps: [click("More")] }] },
    { type: "forEach", intent: "Each", list: "items", steps: [click("Add", { after: [{ is: "at", path: "/a" }] })] },
  ]);
  expect(edges.map((edge) => edge.map((index) => nodes[index].text).join(" > "))).toEqual([
    "Start > Way",
    "Way > More",
    "Way > Each",
    "More > Each",
    "Each > Add",
    "Add > At /a",
    "At /a > Each",
    "Each > Done",
  ]);
});

test("a secret is not taken along to another app that the page names", () => {
  const params = { password: secret("hunter22"), team: "Red" };
  const runs = new Runs(agent, { start: "https://a.example/", params }, () => {});
  expect(runs.optionsFor("Go", { start: "https://a.example/x" })).toEqual({ start: "https://a.example/x", params });
  expect(runs.optionsFor("Go", { start: "https://b.example/" }).params).toEqual({ team: "Red" });
});
