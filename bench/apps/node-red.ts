import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type App, changing, launch, rows } from "./app.js";
import { condaProgram, npmPackage } from "./install.js";
import type { Gesture } from "./stand-in.js";

const SETTINGS = {
  uiHost: "127.0.0.1",
  flowFile: "flows.json",
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  editorTheme: { tours: false, palette: { editable: false, catalogues: [] } },
};
const FLOWS = [
  ...["Main", "Billing", "Billing old", "Alerts", "Reports"].map((label, index) => ({
    id: `t${index}`,
    type: "tab",
    label,
  })),
  ...["Tick", "Tick fast", "Nightly", "Startup"].map((name, index) => ({
    id: `n${index}`,
    type: "inject",
    z: "t0",
    name,
    props: [{ p: "topic", vt: "str" }],
    topic: "none",
    repeat: "",
    crontab: "",
    once: false,
    onceDelay: 0.1,
    x: 200,
    y: 80 + 80 * index,
    wires: [[]],
  })),
];

const openFlow = (flow: string | undefined): Gesture => [
  "doubleClick",
  `#red-ui-workspace-tabs span:text-is("${flow}")`,
];
const openNode = (node: string | undefined): Gesture => [
  "doubleClick",
  `.red-ui-flow-node-group:has(text:text-is("${node}"))`,
];
const DEPLOY: Gesture = ["click", "#red-ui-header-button-deploy"];
const DONE: Gesture = ["click", "#node-dialog-ok"];

export const nodeRed: App = {
  name: "node-red",
  versions: ["2.2.3", "4.1"],
  async run({ version, scratch, page }) {
    const settings = join(scratch, "settings.js");
    await writeFile(settings, `module.exports = ${JSON.stringify(SETTINGS)};`);
    const command = join(npmPackage("node-red", version), "red.js");
    const node = condaProgram("node", "nodejs=20");
    const server = await launch((port) => [node, command, "-u", scratch, "-s", settings, "-p", port], scratch);
    return {
      ...server,
      start: server.url,
      async reset() {
        await page.goto("about:blank");
        const headers = { "content-type": "application/json" };
        await fetch(`${server.url}/flows`, { method: "POST", headers, body: JSON.stringify(FLOWS) });
      },
      async facts() {
        const nodes = (await (await fetch(`${server.url}/flows`)).json()) as Record<string, string>[];
        return nodes.map(({ label, name, type, disabled, topic }) =>
          type === "tab" ? `${label}|${disabled ? "off" : "on"}` : `${name}|${topic}`,
        );
      },
    };
  },
  tasks: [
    {
      goal: "Rename the flow {flow} to {name} and deploy",
      values: rows("flow|name", "Alerts|Alarms", "Billing|Invoices", "Reports|Digests", "Billing old|Archive"),
      gestures: ({ flow, name = "" }) => [openFlow(flow), ["fill", "#node-input-name", name], DONE, DEPLOY],
      after: (facts, { flow, name }) => changing(facts, flow, () => `${name}|on`),
    },
    {
      goal: "Disable the flow {flow} and deploy",
      values: rows("flow", "Alerts", "Billing", "Reports", "Billing old"),
      gestures: ({ flow }) => [
        openFlow(flow),
        ["click", ".red-ui-tray-footer button.red-ui-toggleButton"],
        DONE,
        DEPLOY,
      ],
      after: (facts, { flow }) => changing(facts, flow, () => `${flow}|off`),
    },
    {
      goal: "Delete the flow {flow} and deploy",
      values: rows("flow", "Alerts", "Billing", "Reports", "Billing old"),
      gestures: ({ flow }) => [openFlow(flow), ["click", "#node-dialog-delete"], DEPLOY],
      after: (facts, { flow }) => changing(facts, flow),
    },
    {
      goal: "Rename the node {node} to {name} and deploy",
      values: rows("node|name", "Nightly|Midnight", "Tick|Pulse", "Startup|Boot", "Tick fast|Rapid"),
      gestures: ({ node, name = "" }) => [openNode(node), ["fill", "#node-input-name", name], DONE, DEPLOY],
      after: (facts, { node, name }) => changing(facts, node, () => `${name}|none`),
    },
  ],
};
