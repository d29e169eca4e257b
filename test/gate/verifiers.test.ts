import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { secret } from "../../src/core/secret.js";
import { readVerdict } from "../../src/core/verifier.js";
import { all, any, assertion, fileProbe, httpProbe, not, onScreen } from "../../src/gate/verifiers/index.js";

async function ask(verifier, { params = {}, outputs = {}, screen, signal = new AbortController().signal } = {}) {
  return readVerdict(await verifier.verify({ goal: "goal", params, outputs }, { observe: async () => screen, signal }));
}
const passes = async (verifier, given) => (await ask(verifier, given)).passed;
const code = (expected) => expect.objectContaining({ code: expected });
const yes = () => true;
const no = () => false;
const crash = () => {
  throw new Error("database is down");
};

test.each([
  () => assertion("x"),
  () => all(),
  () => any(yes, "x"),
  () => not(undefined),
  () => httpProbe({ url: "/relative" }),
  () => httpProbe({ url: "file:///a" }),
  () => httpProbe({ url: "http://{host}/a" }),
  () => httpProbe({ url: "http://app.example{rest}" }),
  () => httpProbe({ url: "http://me:pw@app.example/" }),
  () => httpProbe({ url: "http://app.example/", body: {} }),
  () => httpProbe({ url: "http://app.example/", json: { a: undefined } }),
  () => httpProbe({ url: "http://app.example/", headers: { token: undefined } }),
  () => fileProbe({ path: "a", contains: "" }),
  () => onScreen({}),
  () => onScreen({ text: " " }),
  () => onScreen({ text: "a", role: "button" }),
  () => onScreen({ name: "a", location: "/" }),
])("refuses bad options: %s", (make) => expect(make).toThrow(code("invalid_option")));

describe("assertion", () => {
  test("passes unless the code throws or returns false", async () => {
    const isAcme = assertion(async ({ params }) => assert.equal(params.name, "Acme", "wrong name"));
    expect(await passes(isAcme, { params: { name: "Acme" } })).toBe(true);
    expect(await ask(isAcme)).toEqual({ passed: false, reason: expect.stringContaining("wrong name") });
    expect(await ask(assertion(crash))).toMatchObject({ passed: false, reason: "database is down" });
    expect(await passes(assertion(no))).toBe(false);
  });
});

describe("all, any and not", () => {
  test("combine verifiers and functions, asking no more than they must", async () => {
    expect(await passes(all(yes, { verify: yes }))).toBe(true);
    expect(await ask(all(yes, () => ({ passed: false, reason: "unpaid" }), crash))).toMatchObject({ reason: "unpaid" });
    expect(await passes(any(no, yes, crash))).toBe(true);
    expect(await passes(any(no, no))).toBe(false);
    expect(await passes(not(no))).toBe(true);
    expect(await passes(not(yes))).toBe(false);
    expect(await passes(not(assertion(() => expect(1).toBe(2))))).toBe(true);
    expect(await passes(not(assertion(() => assert.ok(false))))).toBe(true);
  });

  test("declare side effects if any part does", () => {
    expect(all(yes, any(no, not({ verify: yes, sideEffects: true }))).sideEffects).toBe(true);
    expect(all(yes, not(no)).sideEffects).toBe(false);
  });

  test.each([
    ["throws", crash],
    ["returns nothing", () => {}],
    ["returns a list", () => []],
    ["is an assertion that crashes", assertion(crash)],
    ["crashes deep inside", all(yes, any(assertion(crash), no))],
  ])("not never passes a check that %s", (_, broken) => expect(ask(not(broken))).rejects.toThrow());
});

describe("httpProbe", () => {
  const invoice = {
    id: 7,
    customer: "Acme Labs",
    paid: true,
    note: null,
    lines: [
      { sku: "a", n: 1 },
      { sku: "b", n: 1 },
    ],
  };
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [, kind, status] = request.url.split(/[/?]/);
    if (kind === "hang") return;
    if (kind === "drop") return request.socket.destroy();
    if (kind === "status") return response.writeHead(Number(status), { location: "/invoice" }).end();
    response.end(kind === "echo" ? request.headers.authorization : JSON.stringify(invoice));
  });
  let origin = "";
  const probe = (path, options) => httpProbe({ url: origin + path, ...options });

  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    origin = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => server.close().closeAllConnections());

  test("fills slots from params, then outputs, as text", async () => {
    const given = { params: { name: "../A&b=1 #?{id}" }, outputs: { id: 7, name: "other" } };
    expect(await passes(probe("/invoice/{name}?id={id}"), given)).toBe(true);
    expect(requests.at(-1).url).toBe("/invoice/..%2FA%26b%3D1%20%23%3F%7Bid%7D?id=7");
  });

  test.each([
    [{}, "missing_param"],
    [{ id: ".." }, "verifier_error"],
    [{ id: "" }, "verifier_error"],
    [{ id: secret("7") }, "verifier_error"],
  ])("sends nothing when the values are %j", async (params, expected) => {
    const sent = requests.length;
    await expect(ask(probe("/invoice/{id}"), { params })).rejects.toEqual(code(expected));
    expect(requests.length).toBe(sent);
  });

  test.each([
    [{ customer: "{name} Labs", paid: true, note: null }, true],
    [{ customer: "{name}" }, false],
    [{ id: "{id}" }, true],
    [{ id: "7" }, false],
    [{ absent: null }, false],
    [{ lines: [{ sku: "b" }] }, true],
    [{ lines: [{ n: 1 }, { sku: "a" }] }, true],
    [{ lines: [{ sku: "a" }, { sku: "a" }] }, false],
    [{ lines: [] }, false],
    [{ lines: {} }, false],
    [(body, run) => body.id === run.params.id, true],
    [async (body) => !body.paid, false],
  ])("matches the body against %j: %s", async (json, expected) => {
    expect(await passes(probe("/invoice", { json }), { params: { name: "Acme", id: 7 } })).toBe(expected);
  });

  test("takes a missing record for a no, and a broken server or probe for an error", async () => {
    expect(await ask(probe("/status/404"))).toEqual({
      passed: false,
      reason: `${origin}/status/404 answered 404, not 200`,
    });
    expect(await passes(probe("/status/404", { status: 404 }))).toBe(true);
    expect(await passes(probe("/invoice", { status: 404 }))).toBe(false);
    for (const path of ["/status/302", "/status/401", "/status/500", "/drop"]) {
      await expect(ask(not(probe(path)))).rejects.toEqual(code("verifier_error"));
    }
    await expect(ask(probe("/status/404", { json: { a: "{typo}" } }))).rejects.toEqual(code("missing_param"));
    await expect(ask(probe("/invoice", { json: (body) => body.lines }))).rejects.toThrow("true or false");
  });

  test("stops waiting when the signal fires", async () => {
    await expect(ask(probe("/hang"), { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  test("sends a secret header only where it may go, and never shows it", async () => {
    const sending = (authorization) =>
      ask(probe("/echo?k=hunter2", { headers: { authorization }, json: {} })).catch((e) => e);
    const notJson = await sending(secret(async () => "hunter2", { origins: [origin] }));
    expect(requests.at(-1).headers.authorization).toBe("hunter2");
    const errors = [
      notJson,
      await sending(secret("hunter2\nx")),
      await sending(secret("hunter2", { origins: ["https://app.example"] })),
    ];
    expect(errors.map((error) => error.code)).toEqual(["verifier_error", "verifier_error", "secret_blocked"]);
    expect(inspect(errors)).not.toContain("hunter2");
  });
});

describe("fileProbe", () => {
  const root = mkdtempSync(join(tmpdir(), "probe-"));
  const path = join(root, "out", "{file}");
  const named = (file) => ({ params: { file, name: "Acme" } });
  beforeAll(() => {
    mkdirSync(join(root, "out", "folder"), { recursive: true });
    writeFileSync(join(root, "out", "a.csv"), "Acme,12\n");
    writeFileSync(join(root, "outside.csv"), "");
    symlinkSync("loop", join(root, "out", "loop"));
  });
  afterAll(() => rmSync(root, { recursive: true }));

  test("checks that a file exists and what it holds", async () => {
    expect(await passes(fileProbe({ path }), named("a.csv"))).toBe(true);
    expect(await passes(fileProbe({ path }), named("b.csv"))).toBe(false);
    expect(await passes(fileProbe({ path }), named("folder"))).toBe(false);
    expect(await passes(fileProbe({ path, contains: "{name},12" }), named("a.csv"))).toBe(true);
    expect(await passes(fileProbe({ path, contains: "{name},13" }), named("a.csv"))).toBe(false);
    expect(await passes(fileProbe({ path, contains: (text) => text.endsWith("\n") }), named("a.csv"))).toBe(true);
    expect(await passes(fileProbe({ path, contains: no }), named("a.csv"))).toBe(false);
  });

  test.each(["../outside.csv", "..\\outside.csv", "..", ".", "", "a\0", "loop"])(
    "is an error for the name %j",
    (file) => expect(ask(fileProbe({ path }), named(file))).rejects.toEqual(code("verifier_error")),
  );
});

describe("onScreen", () => {
  const screen = {
    location: "https://app.example/customers/Acme%20Labs?tab=2#top",
    elements: [
      { role: "heading", name: "Acme Labs  Europe" },
      { role: "status", name: "Invoice 12 refunded" },
      { role: "textbox", name: "Note", value: "typed" },
    ],
  };

  test.each([
    [{ text: "{name} Europe" }, true],
    [{ text: "{name}" }, false],
    [{ text: "{name}", exact: false }, true],
    [{ text: "Invoice 1", exact: false }, false],
    [{ text: "Invoice {#} refunded" }, true],
    [{ text: "typed" }, false],
    [{ text: "{name|title} Europe" }, true],
    [{ text: "{name|upper} Europe" }, false],
    [{ role: "heading", name: "{name} Europe" }, true],
    [{ role: "button", name: "{name} Europe" }, false],
    [{ role: "status" }, true],
    [{ role: "alert" }, false],
    [{ location: "/customers/{name}" }, true],
    [{ location: "https://app.example/customers/{name}?tab={#}" }, true],
    [{ location: "/customers" }, false],
    [{ location: "/orders", role: "status" }, false],
  ])("%j: %s", async (options, expected) => {
    expect(await passes(onScreen(options), { screen, params: { name: "Acme Labs" } })).toBe(expected);
  });

  test("is an error when a slot has no value", async () => {
    await expect(ask(not(onScreen({ text: "{constructor}" })), { screen })).rejects.toEqual(code("missing_param"));
  });
});
