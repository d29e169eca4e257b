// npx preact-sdk eval examples/evaluate.ts
// What recovery gains on two of the arena's tasks. A scripted stand-in for a model teaches them first.
import { recoveryOnOff, type Sandbox, startArena } from "preact-sdk/eval";
import { launchBrowser, playwright } from "preact-sdk/playwright";

async function sandbox(): Promise<Sandbox> {
  const [arena, browser] = await Promise.all([startArena(), launchBrowser()]);
  const page = await browser.newPage();
  return {
    // One `app` lets copies on different ports share skills.
    tasks: arena.tasks.map((task) => ({ ...task, app: "arena" })),
    executor: () => playwright({ page }),
    close: () => Promise.all([browser.close(), arena.close()]),
  };
}

export default recoveryOnOff({
  folder: ".cache/evaluation",
  sandbox,
  tasks: ["refund-corvid", "settings-plan"],
  profiles: ["clean", "popup_permission"],
  seeds: [0],
});
