// New processes, from spawn to exit.
import { findChromium } from "../../src/platforms/playwright/browser.js";
import { BIN, compare, node, program, scratchFolder, timed, type Way } from "./compare.js";
import { GOAL, NOTE, script, serveSite, taughtAgent } from "./site.js";

const IMPORT = "const start = performance.now(); await import(process.argv[1]); console.log(performance.now() - start)";
const COLD_SCRIPT = `
  import { chromium } from "playwright-core";
  const browser = await chromium.launch({ executablePath: ${JSON.stringify(findChromium())} });
  await (${script})(await browser.newPage(), process.argv[1], ${JSON.stringify(NOTE)});
  await browser.close();`;

export async function start(rounds: number): Promise<void> {
  const importing =
    (name: string): Way =>
    async () =>
      Number(await program(IMPORT, name));
  await compare("An import", rounds, { "preact-sdk": importing("preact-sdk"), zod: importing("zod") });
  await compare("Help", rounds, {
    "preact-sdk --help": () => timed(() => node(BIN, "--help")),
    "Node alone": () => timed(() => node("--eval", "")),
  });
}

export async function coldRun(skills: number): Promise<void> {
  using folder = scratchFolder();
  await using site = await serveSite();
  await (await taughtAgent(site, folder.path, skills)).close();
  const values = Object.entries(NOTE).flatMap(([name, value]) => ["--param", `${name}=${value}`]);
  await compare("One task, with the start of Node and of the browser", 5, {
    "preact-sdk run": () =>
      site.time(() => node(BIN, "run", GOAL, "--start", site.start, "--store", folder.path, ...values)),
    script: () => site.time(() => program(COLD_SCRIPT, site.start)),
  });
}
