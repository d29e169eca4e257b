// An agent inside your own program, on a page that you own. Run: npm run setup && npx tsx examples/embed.ts
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createAgent, type Doer, memoryStore } from "preact-sdk";
import { launchBrowser, playwright } from "preact-sdk/playwright";

// The app: a form, and the list of guests behind it.
const guests: unknown[] = [];
const server = createServer(async (request, response) => {
  response.setHeader("content-type", "text/html");
  if (request.method !== "POST") {
    response.end('<form method="post"><label>Name <input name="guest"></label><button>Add guest</button></form>');
    return;
  }
  guests.push(new URLSearchParams(await text(request)).get("guest"));
  response.end("<h1>Guest added</h1>");
});
await once(server.listen(0, "127.0.0.1"), "listening");
const start = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

// A scripted stand-in for a model. A real doer would read `session.goal` and the screen, and decide.
const doer: Doer = {
  async run(session) {
    async function find(role: string): Promise<{ ref: string }> {
      const element = (await session.observe()).elements.find((each) => each.role === role);
      if (!element) throw new Error(`The screen has no ${role}.`);
      return { ref: element.ref };
    }
    await session.act({ type: "fill", at: await find("textbox"), text: "Ada Lovelace" });
    await session.act({ type: "click", at: await find("button") });
  },
};

const browser = await launchBrowser();
// With fileStore(".preact"), the default, skills outlast the process.
const agent = createAgent({ executor: playwright({ page: await browser.newPage() }), doer, store: memoryStore() });
try {
  for (const name of ["Ada Lovelace", "Grace Hopper", "Alan Turing"]) {
    const { status, mode, modelCalls, skill, error } = await agent.run("Add {name} to the guest list", {
      start,
      params: { name },
      verify: () => guests.includes(name),
    });
    assert.equal(status, "succeeded", error?.message);
    console.log(`${name}: ${mode}, model calls: ${modelCalls}, skill: ${skill?.status}`);
  }
  assert.deepEqual(guests, ["Ada Lovelace", "Grace Hopper", "Alan Turing"]);
} finally {
  await agent.close();
  await browser.close();
  server.close();
}
