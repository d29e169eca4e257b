// The task that the paths on the web do: a note and a tag for one customer of a long list.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import type { Page } from "playwright-core";
import { type Agent, createAgent, fileStore, type RunOptions } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import { scriptedDoer } from "preact-sdk/testing";
import { listen } from "../apps/app.js";
import { pageOf } from "../peers/suites/pages.js";
import { timed } from "./compare.js";
import { writeSkills } from "./skills.js";

export type Note = Record<"customer" | "note" | "tag", string>;

export interface Site extends AsyncDisposable {
  start: string;
  /** The options that teach the task, by a scripted stand-in for a model. */
  lesson(): RunOptions;
  /** Times the work, after which the server must have saved exactly these notes. */
  time(work: () => Promise<unknown>, notes?: Note[]): Promise<number>;
}

export const GOAL = "Give {customer} the note {note} and the tag {tag}";
export const NOTE: Note = { customer: "Customer 3", note: "Call back", tag: "urgent" };

const lineOf = ({ customer, note, tag }: Note): string => `${customer}|${note}|${tag}`;

export async function serveSite(elements = 1000): Promise<Site> {
  const html = pageOf({ elements, firstId: 1 });
  const saved: string[] = [];
  const server = await listen(async (request, response) => {
    if (request.method !== "POST") return response.setHeader("content-type", "text/html").end(html);
    saved.push([...new URLSearchParams(await text(request)).values()].join("|"));
    return response.end();
  });
  const start = `${server.url}/`;
  return {
    ...server,
    start,
    lesson: () => ({
      start,
      params: NOTE,
      verify: () => saved.join() === lineOf(NOTE),
      reset: () => saved.splice(0),
      doer: scriptedDoer(async (hands) => {
        await hands.click({ name: "Edit", in: NOTE.customer });
        await hands.fill("Note", NOTE.note);
        await hands.fill("Tag", NOTE.tag);
        await hands.click("Save");
      }),
    }),
    async time(work, notes = [NOTE]) {
      saved.length = 0;
      const ms = await timed(work);
      assert.deepEqual(saved.toSorted(), notes.map(lineOf).sort());
      return ms;
    },
  };
}

/** An agent with a browser of its own, and a file store that holds the task's skill among made-up ones. */
export async function taughtAgent(site: Site, directory: string, skills = 1): Promise<Agent> {
  const agent = createAgent({ executor: playwright(), store: fileStore(directory) });
  const { skill, notes } = await agent.run(GOAL, site.lesson());
  assert.equal(skill?.status, "active", notes.join(" "));
  const [stored] = (await agent.store.list("default")).skills;
  writeSkills(directory, stored?.skill ?? assert.fail(), skills - 1);
  return agent;
}

/** The hand-written script. `look` stands for what an agent does to see the page before it acts. */
export async function script(page: Page, start: string, values: Note, look?: () => Promise<unknown>): Promise<void> {
  await page.goto(start);
  await look?.();
  await page.locator(`tr:has(a:text-is("${values.customer}")) button`).click();
  await look?.();
  await page.locator("[name=note]").fill(values.note);
  await look?.();
  await page.locator("[name=tag]").fill(values.tag);
  await look?.();
  await page.locator("form button").click();
  await page.locator("[role=status]").waitFor();
}
