// npm run check:android [-- PACKAGE]. Tries the executor on the attached device, in the search box of its Settings app.
import assert from "node:assert/strict";
import { createAgent, memoryStore, PreactError, type ScreenElement } from "preact-sdk";
import { android } from "preact-sdk/android";
import { scriptedDoer } from "preact-sdk/testing";

const start = process.argv[2] ?? "com.android.settings";
const apks = process.env.TREE_SERVER_APKS;
const executor = android(apks ? { treeServer: { apks } } : {});

const isField = ({ role }: ScreenElement): boolean => role === "textbox" || role === "searchbox";
const isSearch = ({ role, name, attributes }: ScreenElement): boolean =>
  (role === "button" || role === "link") && /search/i.test(`${name} ${attributes?.id}`);

async function find(what: string, fits: (element: ScreenElement) => boolean): Promise<ScreenElement> {
  return (await executor.observe()).elements.find(fits) ?? assert.fail(`The screen shows no ${what}.`);
}

async function enter(text: string): Promise<void> {
  await executor.act({ type: "fill", at: await find("text field", isField), text });
  assert.equal((await find("text field", isField)).value, text);
}

const CHECKS: Record<string, () => Promise<unknown>> = {
  "opens the app": () => executor.act({ type: "open", target: start }),
  "reads its screen": async () => `${(await executor.observe()).elements.length} elements`,
  "takes a picture": async () => `${(await executor.screenshot()).length} bytes`,
  async "reaches a text field"(): Promise<void> {
    if ((await executor.observe()).elements.some(isField)) return;
    await executor.act({ type: "click", at: await find("search button", isSearch) });
    await find("text field", isField);
  },
  "enters quotes and signs": () => enter(`a "b" 'c' 100%s $(d) & e`),
  "enters any script, or refuses": () =>
    enter("Zoë 王").catch((error) => (PreactError.is(error, "unsupported") ? "refused" : Promise.reject(error))),
  async "learns a step, and replays it with another value"(): Promise<void> {
    const doer = scriptedDoer(async (_hands, session) => {
      const { ref = "" } = (await session.observe()).elements.find(isField) ?? {};
      await session.act({ type: "fill", at: { ref }, text: "battery" });
    });
    const agent = createAgent({ executor, doer, store: memoryStore() });
    for (const [words, expected] of Object.entries({ battery: "doer", display: "replay" })) {
      const verify = async (): Promise<boolean> => (await find("text field", isField)).value === words;
      const { status, mode, error } = await agent.run("Look for {words}", { params: { words }, verify });
      assert.deepEqual([status, mode], ["succeeded", expected], error?.message);
    }
  },
  "goes home": () => executor.act({ type: "key", keys: "GoHome" }),
};

for (const [name, check] of Object.entries(CHECKS)) {
  const startedAt = performance.now();
  try {
    const note = await check();
    console.log(
      `ok      ${name} (${Math.round(performance.now() - startedAt)} ms${note && typeof note === "string" ? `, ${note}` : ""})`,
    );
  } catch (error) {
    console.error(`FAILED  ${name}: ${(error as Error).message}`);
    process.exitCode = 1;
    break;
  }
}
await executor.close();
