// Playwright's own runner, on a copy of project/, against the built package.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { createAgent, memoryStore, secret } from "preact-sdk";
import { startArena } from "preact-sdk/eval";
import { playwright } from "preact-sdk/playwright";
import { exportTest } from "preact-sdk/playwright-test";
import { expect, onTestFinished, test } from "vitest";
import { findChromium } from "../../src/platforms/playwright/browser.js";
import { newPage, open } from "../web/harness.js";

function newProject() {
  mkdirSync(".cache", { recursive: true });
  const folder = resolve(mkdtempSync(".cache/playwright-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync("test/playwright-test/project", folder, { recursive: true });
  return folder;
}

/** Gives each test's result, by its title. */
async function runIn(cwd, args, env) {
  const command = [resolve("node_modules/@playwright/test/cli.js"), "test", "--reporter=json,blob", ...args];
  const { PATH, HOME } = process.env;
  const output = await new Promise((done) => {
    const options = {
      cwd,
      env: { PATH, HOME, CHROME_PATH: findChromium(), PLAYWRIGHT_BLOB_OUTPUT_DIR: "blob-report", ...env },
    };
    execFile(process.execPath, command, options, (_, stdout, stderr) => done(stdout || stderr));
  });
  const { suites, errors } = JSON.parse(output);
  expect(errors).toEqual([]);
  return Object.fromEntries(
    suites.flatMap(({ specs }) => specs).map(({ title, tests }) => [title, tests[0].results[0]]),
  );
}

const unpacked = (name, bytes) =>
  name.endsWith(".zip")
    ? Object.entries(unzipSync(bytes)).flatMap(([inner, content]) => unpacked(`${name}/${inner}`, content))
    : [{ name, text: strFromU8(bytes) }];
const recordsIn = (cwd) =>
  globSync("{results,blob-report}/**/*.*", { cwd }).flatMap((name) => unpacked(name, readFileSync(join(cwd, name))));

const problemsOf = (results) => Object.values(results).map(({ status, error }) => error?.message ?? status);

test("the fixture learns on two workers, then replays in CI and changes nothing", async () => {
  const folder = newProject();
  const files = () =>
    globSync("**", { cwd: join(folder, ".preact"), withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "base64")])
      .sort();

  const local = await runIn(folder, ["billing", "--grep-invert=@fails"], {});
  expect(problemsOf(local)).toEqual(Array(4).fill("passed"));
  expect(new Set(Object.values(local).map(({ parallelIndex }) => parallelIndex)).size).toBe(2);
  expect(local["settings-plan"].annotations[0].description).toMatch(/v1 \(active, doer\)$/);
  const learned = files();
  expect(learned.length).toBeGreaterThan(2);

  const ci = await runIn(folder, ["billing"], { CI: "true" });
  expect(problemsOf(ci)).toEqual([
    ...Array(4).fill("passed"),
    expect.stringContaining("not_found"),
    expect.stringMatching(/no_skill.*Run the test outside CI/s),
    expect.stringContaining("target_missing"),
  ]);
  for (const id of Object.keys(local)) expect(ci[id].annotations[0].description).toMatch(/\(active, replay\)$/);
  const [run] = ci["settings-plan"].steps;
  expect([run, ...run.steps].map(({ title }) => title.replace(/\d+ ms/, "n ms"))).toEqual([
    "Change the plan to Enterprise",
    'Click the "Settings" link (exact, n ms)',
    'Select "Enterprise" in the "Plan" combobox (exact, n ms)',
    'Click the "Save settings" button (exact, commit, n ms)',
  ]);
  expect(files()).toEqual(learned);
});

test("no secret reaches a report, a trace, a picture or the notes on a failure", async () => {
  const folder = newProject();
  await using arena = await startArena();
  const env = { START: arena.url, PASSWORD: 'Tr0ub4dor &"horse"', CODE: "Zq81x77Kp" };
  const results = await runIn(folder, ["secrets"], env);
  expect(problemsOf(results)).toEqual(["passed", "Error: on purpose", expect.stringContaining("alert"), "passed"]);

  const files = recordsIn(folder);
  const having = (pattern) => files.filter(({ text }) => pattern.test(text)).map(({ name }) => name);
  expect(having(/Tr0ub4dor|Zq81x77Kp/)).toEqual([]);
  const pictures = files.filter(({ name, text }) => /\.(png|jpeg)$/.test(name) && text.length > 200);
  expect(pictures.map(({ name }) => name)).toEqual([]);
  const masked = having(/\{(password|secret)\}/).join();
  for (const kind of ["error-context.md", ".trace", "resources/"]) expect(masked).toContain(kind);
  expect(having(/signs in and passes/).join()).toContain("report.jsonl");
});

test("exported tests pass, do the task with new values, and fail where the record is missing", async () => {
  const folder = newProject();
  const write = (name, source) => {
    expect(source).not.toContain("preact-sdk");
    writeFileSync(join(folder, `exported-${name}.spec.ts`), source);
  };
  await using stack = new AsyncDisposableStack();
  const home = stack.use(await startArena());
  const agent = stack.use(createAgent({ executor: playwright({ page: await newPage() }), store: memoryStore() }));
  const taskIn = (arena, id) => arena.tasks.find((task) => task.id === id);
  async function learn(id, variant = "baseline") {
    await home.reset(variant);
    const { goal, start, params, verify, reset, doer } = taskIn(home, id);
    const { skill } = await agent.run(goal, { start, params, verify, reset, doer });
    return agent.skills.get(skill.id, skill.version);
  }
  const [dispute, plan, refund] = [
    await learn("dispute-alder"),
    await learn("settings-plan"),
    await learn("refund-corvid"),
  ];
  const healed = await learn("refund-corvid", "refund_under_more");
  expect(healed.steps.map(({ type }) => type)).toContain("branch");

  const tasks = [];
  for (const [skill, id, variant] of [
    [dispute, "dispute-garnet", "baseline"],
    [plan, "settings-plan", "baseline"],
    [healed, "refund-corvid", "baseline"],
    [healed, "refund-garnet", "refund_under_more"],
  ]) {
    const arena = stack.use(await startArena());
    await arena.reset(variant);
    tasks.push(taskIn(arena, id));
    write(id, exportTest(skill, { params: tasks.at(-1).params, start: arena.url }));
  }

  const form = await open(`<p>Title</p><input id=title><label>Password <input type=password id=key></label>
    <label><input type=checkbox id=urgent> Urgent</label><p>Code:</p><p id=code>X-7</p><label>Copy <input id=copy></label>
    <button onclick="save([$('#title').value, $('#key').value, $('#urgent').checked, $('#copy').value])">Save "it" \${now}</button>`);
  await form.learn("File {title}", { title: "Leaks", password: secret("hunter22") }, async (hands) => {
    await hands.fill("#title", "Leaks");
    await hands.fill("#key", "{password}");
    await hands.click("#urgent");
    await hands.fill("#copy", await hands.read("#code", "code"));
    await hands.click("button");
  });
  form.html = form.html.replace("X-7", "Y-8");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  const title = '"); throw 1; // `${2}` \\ {braces}';
  write("form", exportTest((await form.agent.skills.list())[0], { params: { title } }));

  expect(problemsOf(await runIn(folder, ["exported"], { PASSWORD: "s3cret!" }))).toEqual(Array(5).fill("passed"));
  expect(tasks.map((task) => task.verify())).toEqual([true, true, true, true]);
  expect(form.saved).toEqual([[title, "s3cret!", true, "Y-8"]]);

  await home.reset("baseline");
  const before = home.state();
  write("missing", exportTest(refund, { params: { customer: "Corvid" } }));
  const [missing] = Object.values(await runIn(folder, ["exported-missing", "--timeout=8000"], {}));
  expect([missing.status, home.state()]).toEqual(["timedOut", before]);
});

test("an exported test takes a value only from its own field, and keeps its secret out of the reports", async () => {
  const folder = newProject();
  const button = (id) => `<button onclick="save(['${id}', $('#key').value])">Pay</button>`;
  const list = (item) => (rows) =>
    `<ul>${rows.map((row) => `<li>${item(...row)} ${button(row[0])}</li>`).join("")}</ul>`;
  const cells = (rows) => rows.map(([a, b]) => `<tr><td>${a}<td>${b}<td>${button(a)}`).join("");
  const layouts = {
    headers: (rows) => `<table><tr><th>Customer <i aria-hidden=true>▲</i><th>Reseller<th>Action${cells(rows)}</table>`,
    cells: (rows) => `<table>${cells(rows)}</table>`,
    labels: list((a, b) => `<div>Customer:</div><div>${a}</div><div>Reseller:</div><div>${b}</div>`),
    classes: list((a, b) => `<div class=customer>${a}</div><div class=reseller>${b}</div>`),
  };
  const apps = [];
  for (const [name, layout] of Object.entries(layouts)) {
    const rows = [
      ["Acme", "Initech"],
      ["Globex", "Acme"],
    ];
    const app = await open(`<label>Password <input type=password id=key></label>${layout(rows)}`);
    await app.learn("Pay {customer}", { customer: "Acme", password: secret("hunter22") }, async (hands) => {
      await hands.fill("#key", "{password}");
      await hands.click("button[onclick*=Acme]");
    });
    const [skill] = await app.agent.skills.list();
    for (const customer of ["Acme", "Initech"]) {
      const source = exportTest(skill, { params: { customer } }).replace('test("', `test("${name}: `);
      writeFileSync(join(folder, `fields-${name}-${customer}.spec.ts`), source);
    }
    app.saved.length = 0;
    apps.push(app);
  }
  writeFileSync(
    join(folder, "playwright.config.ts"),
    readFileSync(join(folder, "playwright.config.ts"), "utf8").replace(
      "use: {",
      "expect: { timeout: 1500 }, use: { actionTimeout: 1500,",
    ),
  );

  const results = await runIn(folder, ["fields"], { PASSWORD: "Zq81x77Kp" });
  expect(apps.map(({ saved }) => saved)).toEqual(Array(4).fill([["Acme", "Zq81x77Kp"]]));
  for (const [title, { status }] of Object.entries(results))
    expect(status).toBe(/Acme/.test(title) ? "passed" : "failed");
  expect(recordsIn(folder).flatMap(({ name, text }) => (text.includes("Zq81x77Kp") ? name : []))).toEqual([]);
});

test("an exported test fails where the skill's stored check would", async () => {
  const folder = newProject();
  const server = createServer((request, response) => {
    const rows = request.url === "/api?name=A%26B" ? [{ size: 1 }, { size: 7, paid: true }] : [];
    response.end(JSON.stringify({ rows }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const skill = {
    ...{ format: 1, id: "check", version: 1, app: `http://127.0.0.1:${server.address().port}`, outputs: [] },
    ...{ phrasings: [{ text: "Size {size}" }], params: { name: { type: "text" }, size: { type: "number" } } },
    steps: [{ type: "open", intent: "Open" }],
    verify: {
      is: "all",
      of: [
        { is: "http", path: "/api?name={name}", json: { rows: [{ size: "{size}", paid: true }] } },
        { is: "gone", target: { role: "alert" } },
      ],
    },
  };
  for (const size of [7, 1])
    writeFileSync(join(folder, `check-${size}.spec.ts`), exportTest(skill, { params: { name: "A&B", size } }));
  const results = await runIn(folder, ["check-"], {});
  expect([results["Size 7"].status, results["Size 1"].status]).toEqual(["passed", "failed"]);
});
