// One task, done in two ways: by a replayed skill, and by a hand-written Playwright script.
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Page } from "playwright-core";
import { createAgent, type Doer, fileStore, type Where } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { type App, serveApp } from "./app/server.js";

type Invoice = Record<"customer" | "amount" | "note" | "terms", string>;
export type Contender = (invoice: Invoice) => Promise<void>;

export interface Arena {
  app: App;
  replayPage: Page;
  scriptPage: Page;
  replay: Contender;
  script: Contender;
}

const GOAL = "Email an invoice for {amount} on {terms} terms with the note {note} to {customer}";
const LESSON: Invoice = { customer: "Acme Labs", amount: "1250.00", note: "March retainer", terms: "Net 30" };

/** Learns the skill, and hands both contenders to `measure`. */
export async function inArena(measure: (arena: Arena) => Promise<void>): Promise<void> {
  using app = await serveApp();
  await using browser = await launchBrowser();
  const folder = await mkdtemp(join(tmpdir(), "preact-sdk-bench-"));
  try {
    const [replayPage, scriptPage] = [await browser.newPage(), await browser.newPage()];
    await using agent = createAgent({ executor: playwright({ page: replayPage }), store: fileStore(folder) });
    const learned = await agent.run(GOAL, {
      start: app.url,
      params: LESSON,
      doer: standIn,
      verify: () => isDeepStrictEqual(app.invoices, logOf(LESSON)),
      reset: () => app.invoices.splice(0),
    });
    assert.equal(learned.skill?.status, "active", learned.error?.message ?? learned.notes.join("\n"));

    async function replay(params: Invoice): Promise<void> {
      const { status, mode, error } = await agent.run(GOAL, { start: app.url, params });
      assert.deepEqual([status, mode], ["succeeded", "replay"], error?.message);
    }
    await measure({ app, replayPage, scriptPage, replay, script: (invoice) => script(scriptPage, app.url, invoice) });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Does the task with values of the round's own, and gives its time. The server must log exactly the right write. */
export async function timeRun(app: App, contender: Contender, round: number): Promise<number> {
  const [customer, terms] = round % 2 === 0 ? ["Globex", "Net 60"] : ["Initech", "Net 15"];
  const invoice = { customer, terms, amount: `${100 + round}.50`, note: `Order ${round}` };
  app.invoices.length = 0;
  const startedAt = performance.now();
  await contender(invoice);
  const elapsedMs = performance.now() - startedAt;
  assert.deepEqual(app.invoices, logOf(invoice));
  return elapsedMs;
}

function logOf(invoice: Invoice): unknown[] {
  return [{ ...invoice, email: true }];
}

async function script(page: Page, url: string, { customer, amount, note, terms }: Invoice): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Search").fill(customer);
  const row = page.getByRole("row").filter({ has: page.getByRole("cell", { name: customer, exact: true }) });
  await row.getByRole("button", { name: "Open" }).click();
  await page.getByRole("button", { name: "New invoice" }).click();
  await page.getByLabel("Amount").fill(amount);
  await page.getByLabel("Note").fill(note);
  await page.getByLabel("Terms").selectOption({ label: terms });
  await page.getByLabel("Email a copy").check();
  await page.getByRole("button", { name: "Review invoice" }).click();
  await page.getByRole("button", { name: "Send invoice" }).click();
  await page.getByRole("heading", { name: "Invoice sent" }).waitFor();
}

/** A scripted stand-in for a model. */
const standIn: Doer = {
  async run(session) {
    async function find(role: string, name: string): Promise<Where> {
      const { elements } = await session.observe();
      // The lesson's customer is the last of the search's results.
      const element = elements.findLast((each) => each.role === role && each.name === name);
      assert.ok(element, `There is no ${role} named ${name}`);
      return { ref: element.ref };
    }
    await session.act({ type: "fill", at: await find("textbox", "Search"), text: LESSON.customer });
    await session.act({ type: "click", at: await find("button", "Open") });
    await session.act({ type: "click", at: await find("button", "New invoice") });
    await session.act({ type: "fill", at: await find("textbox", "Amount"), text: LESSON.amount });
    await session.act({ type: "fill", at: await find("textbox", "Note"), text: LESSON.note });
    await session.act({ type: "select", at: await find("combobox", "Terms"), option: LESSON.terms });
    await session.act({ type: "check", at: await find("checkbox", "Email a copy"), checked: true });
    await session.act({ type: "click", at: await find("button", "Review invoice") });
    await session.act({ type: "click", at: await find("button", "Send invoice") });
  },
};
