// A newcomer's first batch, from the packed package in a folder outside the checkout: teach a task in Django's admin,
// run 200 rows, stop it with Ctrl-C and with kill -9, resume, and count the records in the app's database.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { launch } from "./apps/app.js";
import { condaProgram } from "./apps/install.js";

const ROWS = 200;
const GOAL = "Add customer {name} in {city}";
const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: "only-for-this-benchmark" };

// Nothing is unique, so a row that is done twice shows.
const FILES = {
  "desk/models.py": `from django.db import models
class Customer(models.Model):
    name = models.CharField(max_length=99)
    city = models.CharField(max_length=99)
    def __str__(self): return self.name`,
  "desk/admin.py":
    "from django.contrib import admin\nfrom .models import Customer\nadmin.site.register(Customer, list_per_page=10)",
  "teach.mjs": `export default async ({ page }) => {
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill(process.env.DJANGO_SUPERUSER_PASSWORD);
  await page.getByRole("button", { name: "Log in" }).click();
  await page.getByLabel("Name").fill("Globex");
  await page.getByLabel("City").fill("Rome");
  await page.getByRole("button", { name: "Save", exact: true }).click();
};`,
};

using folder = mkdtempDisposableSync(join(tmpdir(), "preact-sdk-rows-"));
const cwd = folder.path;
const run = (program: string, ...args: string[]): string => execFileSync(program, args, { cwd, env, encoding: "utf8" });

writeFileSync(join(cwd, "package.json"), "{}");
const tarball = run("npm", "pack", "--silent", "--ignore-scripts", fileURLToPath(new URL("..", import.meta.url)));
run("npm", "install", "--silent", "--no-audit", `./${tarball.trim()}`, "playwright-core");

const python = condaProgram("python", "django");
run(python, "-m", "django", "startproject", "demo", ".");
mkdirSync(join(cwd, "desk"));
for (const [name, content] of Object.entries({ ...FILES, "desk/__init__.py": "" }))
  writeFileSync(join(cwd, name), content);
appendFileSync(join(cwd, "demo/settings.py"), 'INSTALLED_APPS += ["desk"]');
run(python, "manage.py", "migrate", "--run-syncdb");
run(python, "manage.py", "createsuperuser", "--noinput", "--username=admin", "--email=admin@example.test");
await using server = await launch((port) => [python, "manage.py", "runserver", `127.0.0.1:${port}`, "--noreload"], cwd);
using database = new DatabaseSync(join(cwd, "db.sqlite3"), { timeout: 10_000 });
const records = (): string[] =>
  database
    .prepare("select name, city from desk_customer where name != 'Globex'")
    .all()
    .map(({ name, city }) => `${name};${city}`);

const bin = join(cwd, "node_modules/.bin/preact-sdk");
const where = ["--start", `${server.url}/admin/desk/customer/add/`, "--secret", "password=DJANGO_SUPERUSER_PASSWORD"];
const lesson = ["-p", "name=Globex", "-p", "city=Rome", "--script", "teach.mjs", "--approve"];
console.log(run(bin, "teach", GOAL, ...where, ...lesson));

const wanted = Array.from({ length: ROWS }, (_, index) => `Zoë ${index};0${1000 + index} Dresden`);
writeFileSync(join(cwd, "customers.csv"), `\ufeffNew customers;\r\n;\r\nName;CITY\r\n${wanted.join("\r\n")}\r\n;\r\n`);

interface Report {
  rows: { index: number; key: string; status: string; error?: { message: string } }[];
}

async function batch(signal?: NodeJS.Signals, after = 0): Promise<Report | undefined> {
  const args = ["run", GOAL, ...where, "--rows", "customers.csv", "--json"];
  const child: ChildProcess = spawn(bin, args, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = Promise.all([text(child.stdout ?? assert.fail()), once(child, "close")]);
  while (signal && child.exitCode === null && records().length < after) await sleep(20);
  if (signal) child.kill(signal);
  const [output, [code]] = await ended;
  const { rows, ...counts } = output ? JSON.parse(output) : { rows: undefined };
  console.log(`${signal ?? "To the end"}: exit code ${code}, ${records().length} records, ${JSON.stringify(counts)}`);
  return rows && { rows };
}

await batch("SIGINT", ROWS / 4);
await batch("SIGKILL", ROWS / 2);
// With no verifier, a row that was killed mid-commit needs a person to look in the app.
for (const { index, key, status, error } of (await batch())?.rows ?? []) {
  if (error) console.log(error.message);
  if (status === "uncertain") run(bin, "settle", key, records().includes(wanted[index] ?? "") ? "done" : "not-done");
}
const last = await batch();
assert.ok(last?.rows.every(({ status }) => status === "succeeded"));
assert.deepEqual(records().sort(), wanted.toSorted());
console.log(`Exactly ${records().length} records, each as in the file.`);
