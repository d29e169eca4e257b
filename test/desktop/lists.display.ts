// Lists that go on out of view.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createAgent, memoryStore } from "preact-sdk";
import { desktop } from "preact-sdk/macos";
import { scriptedDoer } from "preact-sdk/testing";
import { afterEach, expect, test } from "vitest";
import { beside, expectRun, newFolder, quitApps, REPLAYED, timeouts } from "./harness.js";

afterEach(quitApps);

test.each([
  ["table", "Acme"],
  ["rows", { name: "Pick", in: "Acme" }],
])("a record is found out of view, and is refused if it has a twin there: %s", async (kind, target) => {
  const log = join(newFolder(), "picks");
  const picks = () => readFileSync(log, { encoding: "utf8", flag: "a+" }).trim().split("\n");
  const executor = desktop({ apps: { ledger: [beside("ledger_app.py"), kind, log] } });
  const store = memoryStore();
  const pick = (name, doer?) =>
    createAgent({ executor, store, timeouts, doer })
      .run("Pick {name}", { start: "ledger", params: { name }, verify: () => picks().includes(name) })
      .finally(quitApps);

  await expectRun(
    pick(
      "Acme",
      scriptedDoer((hands) => hands.click(target)),
    ),
    { verified: true },
  );
  await expectRun(pick("Globex"), { status: "failed", error: { code: "ambiguous" } });
  await expectRun(pick("Initech"), REPLAYED);
  expect(picks()).toEqual(["Acme", "Initech"]);
});
