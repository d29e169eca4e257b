import { execFileSync } from "node:child_process";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { type App, changing, launch, rows } from "./app.js";
import { condaProgram } from "./install.js";
import type { Gesture } from "./stand-in.js";

const PASSWORD = "only-for-this-benchmark";
const SEED = `
from django.contrib.auth.models import Group, User
User.objects.create_superuser("admin", password="${PASSWORD}")
for name in ["ann", "anna", "bob", "carla"]: User.objects.create_user(name)
for name in ["Editors", "Editors EU", "Sales", "Support"]: Group.objects.create(name=name)`;
const FACTS = `
import sqlite3
db = sqlite3.connect("db.sqlite3")
for row in db.execute("select username, email, is_active, is_staff from auth_user"): print(*row, sep="|")
for row in db.execute("select name, 'group' from auth_group"): print(*row, sep="|")`;

const list = (model: string): Gesture => ["click", `#content .model-${model} th a`];
const record = (name: string | undefined): Gesture => ["click", `#result_list a:text-is("${name}")`];
const SAVE: Gesture = ["click", "[name=_save]"];

export const django: App = {
  name: "django",
  versions: ["3.2", "5.2"],
  async run({ version, scratch, page }) {
    const command = condaProgram("python", "python=3.10", `django=${version}`);
    const python = (...args: string[]): string => execFileSync(command, args, { cwd: scratch, encoding: "utf8" });
    python("-m", "django", "startproject", "demo", ".");
    python("manage.py", "migrate");
    python("manage.py", "shell", "-c", SEED);
    const server = await launch(
      (port) => [command, "manage.py", "runserver", `127.0.0.1:${port}`, "--noreload"],
      scratch,
    );
    const start = `${server.url}/admin/`;
    await page.goto(start);
    await page.fill("#id_username", "admin");
    await page.fill("#id_password", PASSWORD);
    await page.click("[type=submit]");
    await page.waitForURL(start);
    const [live, saved] = [join(scratch, "db.sqlite3"), join(scratch, "saved.sqlite3")];
    await copyFile(live, saved);
    return {
      ...server,
      start,
      reset: () => copyFile(saved, live),
      facts: async () => python("-S", "-c", FACTS).trim().split("\n"),
    };
  },
  tasks: [
    {
      goal: "Add a group called {name}",
      values: rows("name", "Auditors", "Night shift", "R&D", "Sales EU"),
      gestures: ({ name = "" }) => [["click", "#content .model-group .addlink"], ["fill", "#id_name", name], SAVE],
      after: (facts, { name }) => [...facts, `${name}|group`],
    },
    {
      goal: "Add the user {name} with the password {password}",
      values: rows(
        "name|password",
        "dmitri|plum-Tree-81",
        "eve|river-Stone-5",
        "annabel|cold-Lamp-902",
        "f.ng|tall-Door-33",
      ),
      secrets: ["password"],
      gestures: ({ name = "" }) => [
        ["click", "#content .model-user .addlink"],
        ["fill", "#id_username", name],
        ["fill", "#id_password1", "{password}"],
        ["fill", "#id_password2", "{password}"],
        SAVE,
      ],
      after: (facts, { name }) => [...facts, `${name}||1|0`],
    },
    {
      goal: "Deactivate the user {name}",
      values: rows("name", "bob", "ann", "carla", "anna"),
      gestures: ({ name }) => [list("user"), record(name), ["click", "#id_is_active"], SAVE],
      after: (facts, { name }) => changing(facts, name, () => `${name}||0|0`),
    },
    {
      goal: "Set the email address of {name} to {email}",
      values: rows(
        "name|email",
        "bob|rob@example.test",
        "ann|a@example.test",
        "carla|carla@example.test",
        "anna|b@example.test",
      ),
      gestures: ({ name, email = "" }) => [list("user"), record(name), ["fill", "#id_email", email], SAVE],
      after: (facts, { name, email }) => changing(facts, name, () => `${name}|${email}|1|0`),
    },
    {
      goal: "Rename the group {group} to {name}",
      values: rows("group|name", "Sales|Revenue", "Editors|Writers", "Support|Help desk", "Editors EU|Europe"),
      gestures: ({ group, name = "" }) => [list("group"), record(group), ["fill", "#id_name", name], SAVE],
      after: (facts, { group, name }) => changing(facts, group, () => `${name}|group`),
    },
    {
      goal: "Delete the group {group}",
      values: rows("group", "Sales", "Editors", "Support", "Editors EU"),
      gestures: ({ group }) => [
        list("group"),
        record(group),
        ["click", "a.deletelink"],
        ["click", "#content [type=submit]"],
      ],
      after: (facts, { group }) => changing(facts, group),
    },
    {
      goal: "Delete the user {name} from the list",
      values: rows("name", "bob", "ann", "carla", "anna"),
      gestures: ({ name }) => [
        list("user"),
        ["click", `#result_list tr:has(a:text-is("${name}")) .action-select`],
        ["select", "[name=action]", "Delete selected users"],
        ["click", "button[name=index]"],
        ["click", "#content [type=submit]"],
      ],
      after: (facts, { name }) => changing(facts, name),
    },
  ],
};
