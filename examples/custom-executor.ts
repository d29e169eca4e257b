// A platform of your own needs three members. This one drives a label printer's panel, simulated in memory.
import assert from "node:assert/strict";
import { type Action, createAgent, type Executor, memoryStore, type Screen, Unsupported } from "preact-sdk";
import { scriptedDoer } from "preact-sdk/testing";

const printer = { text: "", printed: [] as string[] };

const panel: Executor = {
  platform: "label-printer",

  async observe(): Promise<Screen> {
    const last = printer.printed.at(-1);
    const lines = [
      { ref: "text", role: "textbox", name: "Label text", value: printer.text },
      { ref: "print", role: "button", name: "Print" },
      { ref: "status", role: "status", name: last ? `Printed ${last}` : "Ready" },
    ];
    const elements = lines.map((line, index) => ({ ...line, box: { x: 0, y: 40 * index, width: 320, height: 40 } }));
    return { location: "home", size: { width: 320, height: 120 }, elements };
  },

  async act(action: Action): Promise<void> {
    const ref = "at" in action && action.at && "ref" in action.at ? action.at.ref : undefined;
    if (action.type === "fill" && ref === "text") printer.text = action.text;
    else if (action.type === "click" && ref === "print") printer.printed.push(printer.text);
    // Any other error would mean that the action may have happened.
    else throw new Unsupported(`The panel cannot ${action.type} there.`);
  },
};

// A scripted stand-in for a model.
const doer = scriptedDoer(async (hands) => {
  await hands.fill("Label text", "Fragile");
  await hands.click("Print");
});
const agent = createAgent({ executor: panel, doer, store: memoryStore() });

for (const text of ["Fragile", "This way up"]) {
  const verify = (): boolean => printer.printed.includes(text);
  const { status, mode, skill } = await agent.run("Print the label {text}", { params: { text }, verify });
  console.log(`${text}: ${status} by ${mode}; the skill's status is ${skill?.status}`);
}
assert.deepEqual(printer.printed, ["Fragile", "This way up"]);
await agent.close();
