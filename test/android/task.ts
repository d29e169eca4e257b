// One task on the stand-in phone, for the tests and the benchmark.
import { createAgent, type Executor, memoryStore, type RunResult } from "preact-sdk";
import { scriptedDoer } from "preact-sdk/testing";
import type { contactsApp } from "./apps.js";

export type Move = (name: string, address: string, names?: string[]) => Promise<RunResult>;

/** The first call learns the task from a scripted stand-in for a model. It must move Ann to 1 High St. */
export function mover(executor: Executor, app: ReturnType<typeof contactsApp>): Move {
  const doer = scriptedDoer(async (hands) => {
    await hands.click("Ann");
    await hands.fill("Address", "1 High St");
    await hands.click("Starred");
    await hands.click("Save");
  });
  const agent = createAgent({ executor, doer, store: memoryStore() });
  return (name, address, names = ["Bob", "Ann", "Cy"]) => {
    const reset = async (): Promise<void> => app.seed(names);
    const verify = (): boolean =>
      app.contacts.some((each) => each.name === name && each.address === address && each.isStarred);
    app.seed(names);
    return agent.run("Move {name} to {address} and star them", {
      start: "com.example",
      params: { name, address },
      reset,
      verify,
    });
  };
}
