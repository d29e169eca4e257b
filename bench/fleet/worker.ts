// One worker process. It names itself to the app by its process id, in the User-Agent header.
import { createAgent, type Doer, type Executor } from "preact-sdk";
import { playwright } from "preact-sdk/playwright";
import { jobQueue, postgresStore } from "preact-sdk/postgres";
import { fakeExecutor, scriptedDoer } from "preact-sdk/testing";

const { DATABASE_URL: connectionString = "", APP_URL: url = "", BROWSER_URL } = process.env;
const userAgent = `${process.pid}`;

const get = async (path: string): Promise<string> => (await fetch(url + path)).text();

async function realPage(endpoint: string): Promise<Executor> {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.connect(endpoint);
  return playwright({ page: await browser.newPage({ userAgent }) });
}

/** The desk's page, with no browser. */
function fakePage(): Executor {
  return fakeExecutor({
    state: { button: "", message: "" },
    onOpen: async (state) => Object.assign(state, { button: await get("button"), message: "" }),
    screen: (state, ui) => [
      ui.heading("Orders"),
      ui.field("Item"),
      ui.button(state.button, async (form, send) => {
        const body = JSON.stringify({ item: form.Item });
        const reply = await fetch(`${url}orders`, { method: "POST", body, headers: { "user-agent": userAgent } });
        await reply.text();
        send({ url: "/orders", body, status: reply.status });
        state.message = `Ordered ${form.Item}`;
      }),
      state.message && ui.status(state.message),
    ],
  });
}

/** A scripted stand-in for a model. */
const doer: Doer = {
  run: (session) =>
    scriptedDoer(async (hands) => {
      await get("doer");
      if (session.done.length === 0) await hands.fill("Item", session.goal.replace("Order ", ""));
      await hands.click({ role: "button" });
    }).run(session),
};

process.on("disconnect", () => process.exit());
const executor = BROWSER_URL ? await realPage(BROWSER_URL) : fakePage();
const agent = createAgent({ executor, doer, store: postgresStore({ connectionString }) });
for (const event of ["start", "drift"] as const) agent.on(event, () => process.connected && process.send?.(event));
await jobQueue({ connectionString, leaseSeconds: 10 }).work(agent, {
  verify: async ({ params }) => (await get(`has?item=${params.item}`)) === "true",
  onError: () => {},
});
