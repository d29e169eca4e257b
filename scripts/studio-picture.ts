// Redraws docs/studio.png: the studio, with skills that were learned on the arena, after a real replay.
// The doer is the arena's scripted stand-in for a model. It is made to wait for each look, and to count the screen's
// tokens, so the savings that the picture shows are an illustration. The font is Inter, if that is installed.
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer";
import { createAgent, type Doer, memoryStore } from "preact-sdk";
import { type ArenaTask, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";
import { startStudio } from "preact-sdk/studio";
import sharp from "sharp";

const THINKING_MS = 2000;

await using arena = await startArena();
await using browser = await launchBrowser();
const app = await browser.newPage({ viewport: { width: 880, height: 500 } });
await using agent = createAgent({ executor: playwright({ page: app }), store: memoryStore() });

const taskOf = (id: string): ArenaTask => arena.tasks.find((task) => task.id === id) as ArenaTask;

function thinking(standIn: Doer): Doer {
  return {
    run: (session) =>
      standIn.run({
        ...session,
        async observe() {
          const screen = await session.observe();
          const listing = screen.elements.map(({ role, name }) => `${role} ${name}`).join("\n");
          session.report({ inputTokens: countTokens(listing) });
          return sleep(THINKING_MS, screen);
        },
      }),
  };
}

async function learn(id: string, proof: ("verify" | "reset")[], isSlow = false): Promise<void> {
  const task = taskOf(id);
  const { goal, start, params, doer } = task;
  const checks = Object.fromEntries(proof.map((name) => [name, task[name]]));
  const { error } = await agent.run(goal, { start, params, doer: isSlow ? thinking(doer) : doer, ...checks });
  if (error) throw new Error(error.message);
  await arena.reset();
}

await learn("refund-corvid", ["verify", "reset"], true);
await learn("dispute-alder", ["verify", "reset"]);
await learn("refund-alder", ["verify"]);
await learn("settings-plan", ["verify", "reset"]);
await learn("settings-email", ["verify", "reset"]);
await learn("settings-notifications", []);
// The app changes, and the skill heals into a second version.
await arena.reset("refund_under_more");
await learn("refund-corvid", ["verify", "reset"]);

const { start, verify } = taskOf("refund-garnet");
await using studio = await startStudio({ agent, defaults: { start, verify } });
const page = await browser.newPage({
  viewport: { width: 1400, height: 820 },
  colorScheme: "dark",
  deviceScaleFactor: 1.5,
});
await page.goto(studio.url);
await page.getByLabel("Ask first").uncheck();
await page.getByLabel("Goal").fill("Refund the paid invoice of Garnet Health");
await page.keyboard.press("Enter");
await page.getByText("Replayed, and verified.").first().waitFor();
await page.getByRole("main").getByText("1 replay").waitFor();
await page.getByLabel("Ask first").check();
await page.getByLabel("Goal").focus();
await page.waitForFunction(() => [...document.images].every(({ complete }) => complete));
await sharp(await page.screenshot())
  .png({ palette: true, dither: 0 })
  .toFile("docs/studio.png");
