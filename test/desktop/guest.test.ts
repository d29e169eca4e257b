// The OSWorld executor against a loopback server that answers from a table. `npm run test:desktop` uses real apps.
import { once } from "node:events";
import { createServer } from "node:http";
import { dirname } from "node:path/posix";
import { buffer, json } from "node:stream/consumers";
import { createAgent, memoryStore } from "preact-sdk";
import { osworld } from "preact-sdk/osworld";
import { scriptedDoer } from "preact-sdk/testing";
import { describe, expect, onTestFinished, test } from "vitest";

const NS = "https://accessibility.ubuntu.example.org/ns";
const node = (tag, name, [x, y, w = 80, h = 20], inner = "", more = "") =>
  `<${tag} name="${name}" st:showing="true" st:enabled="true" cp:screencoord="(${x}, ${y})" cp:size="(${w}, ${h})" ${more}>${inner}</${tag}>`;
const app = (name, inner, { active = true, popup = "" } = {}) =>
  `<application name="${name}">${node("frame", "", [0, 0, 800, 90_000], inner, `st:active="${active}"`)}${popup}</application>`;
const tree = (...apps) => ({
  AT: `<desktop-frame xmlns:st="${NS}/state" xmlns:cp="${NS}/component">${apps.join("")}</desktop-frame>`,
});
const SEND = node("push-button", "Send", [10, 10]);
const DONE = { returncode: 0, output: "", error: "" };
const FOLDER = "/dev/shm/preact.a1B2";

/** The route `/execute` is asked only for the input program, and is given its inputs. */
async function guest(routes) {
  const commands = [];
  const files = new Map();
  const sent = [];
  const table = { "/screen_size": () => ({ width: 800, height: 600 }), "/execute": () => DONE, ...routes };
  async function answerTo(request, response) {
    if (request.url === "/setup/upload") {
      const form = await new Response(await buffer(request), { headers: request.headers }).formData();
      return files.set(dirname(form.get("file_path")), JSON.parse(await form.get("file_data").text()));
    }
    if (request.url !== "/execute") return table[request.url](undefined, response);
    const { command } = await json(request);
    commands.push(command);
    if (command[0] === "mktemp") return { ...DONE, output: `${FOLDER}\n` };
    if (command[0] === "rm") return files.delete(command.at(-1)) && DONE;
    const inputs = files.get(command.at(-1));
    sent.push(...inputs);
    return table["/execute"](inputs, response);
  }
  const server = createServer(async (request, response) => {
    const answer = await answerTo(request, response);
    if (answer) response.end(JSON.stringify(answer));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const executor = osworld({ url: `http://127.0.0.1:${server.address().port}` });
  const at = async (name) => ({ ref: (await executor.observe()).elements.find((each) => each.name === name).ref });
  return { executor, commands, files, inputs: () => sent, at, stop };
}
const showing = (...apps) => ({ "/accessibility": () => tree(...apps) });

test("shows the whole of the window in front, and nothing of any other", async () => {
  const many = Array.from({ length: 3000 }, (_, row) => node("label", `Row ${row}`, [0, row * 25])).join("");
  const { executor } = await guest(
    showing(app("a", SEND, { active: false }), app("b", many), app("gnome-shell", SEND)),
  );
  const screen = await executor.observe();
  expect(screen.app).toBe("b");
  expect(screen.elements.flatMap(({ name }) => name || [])).toEqual(
    Array.from({ length: 3000 }, (_, row) => `Row ${row}`),
  );
});

test("a list that the guest has cut short is not taken for the whole", async () => {
  const list = (lastShown) =>
    Array.from({ length: 1024 }, (_, at) => (at === lastShown ? node("list-item", "Row", [0, 0]) : "<list-item/>"));
  const look = async (at) =>
    (await guest(showing(app("a", node("list", "", [0, 0], list(at).join("")))))).executor.observe();
  expect((await look(0)).elements.at(-1).name).toBe("Row");
  await expect(look(1023)).rejects.toMatchObject({ code: "blocked" });
});

test("the guest's command lines are the same whatever is typed", async () => {
  const { executor, commands, inputs } = await guest(showing(app("a", SEND)));
  const texts = ["plain", `~/"""'\\n\n{x} $(y) 王`];
  for (const text of texts) await executor.act({ type: "type", text });
  expect(commands.slice(2)).toEqual(commands.slice(0, 2));
  expect(inputs().map(({ text }) => text)).toEqual(texts);
});

test("sends nothing for input that would go astray", async () => {
  const popup = node("window", "", [0, 100, 200, 50], node("menu-item", "Delete", [0, 100, 200, 50]));
  const form = node("entry", "City", [10, 10]) + node("push-button", "Keep", [10, 110]);
  const { executor, commands, at } = await guest(showing(app("a", form, { popup })));
  await expect(executor.act({ type: "click", at: await at("Keep") })).rejects.toThrow(/lies over/);
  await expect(executor.act({ type: "click", at: { x: 900, y: 5 } })).rejects.toMatchObject({ code: "missed" });
  await expect(executor.act({ type: "fill", at: await at("City"), text: "a\nb" })).rejects.toThrow(/line break/);
  await expect(executor.act({ type: "key", keys: "Control+Nope" })).rejects.toThrow(/not a key/);
  await expect(executor.act({ type: "type", text: "x".repeat(10_001) })).rejects.toThrow(/At most 10000/);
  expect(commands).toEqual([]);
});

test.each([
  ["guest_failed", /exit status 1: No module/, () => ({ ...DONE, returncode: 1, error: "No module named pyautogui" })],
  ["guest_failed", /status 500: timed out/, (_, to) => void to.writeHead(500).end("timed out")],
  ["guest_failed", /not OSWorld's/, () => "<html>"],
  ["guest_unreachable", /did not answer \/execute/, (_, to) => void to.destroy()],
])("reports %s (%s), does not send again, and leaves no text behind", async (code, message, execute) => {
  const { executor, inputs, files } = await guest({ "/execute": execute });
  const typing = executor.act({ type: "type", text: "tulip" });
  await expect(typing).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect([inputs().length, files.size]).toEqual([1, 0]);
});

test.each([
  ["device_locked", tree(app("gnome-screensaver", SEND))],
  [
    "device_locked",
    tree(
      app("gnome-shell", node("password-text", "", [0, 0]) + node("push-button", "Log in as another user", [0, 50])),
    ),
  ],
  ["guest_failed", { AT: tree(app("a", SEND)).AT.slice(0, -30) }],
])("reports %s for a screen that it cannot use", async (code, answer) => {
  const { executor } = await guest({ "/accessibility": () => answer });
  await expect(executor.observe()).rejects.toMatchObject({ code });
});

test("looks again if an app quit while the guest was reading it", async () => {
  let reads = 0;
  const { at } = await guest({
    "/accessibility": (_, to) => (reads++ ? tree(app("a", SEND)) : void to.writeHead(500).end()),
  });
  expect(await at("Send")).toEqual({ ref: "e1" });
});

test.each([
  [3, ["click", "key", "text"]],
  [Infinity, ["click"]],
])("fills only once the click has moved the focus, which takes %d looks", async (looks, sent) => {
  let reads = 0;
  const entry = (name, y, isFocused) => node("entry", name, [0, y], "old", `st:focused="${isFocused}"`);
  const { executor, inputs, at } = await guest({
    "/accessibility": () => tree(app("a", entry("City", 0, ++reads > looks) + entry("County", 30, reads <= looks))),
    "/execute": ([{ type }]) => (type === "click" || reads > looks ? DONE : "too early"),
  });
  const failure = await executor.act({ type: "fill", at: await at("City"), text: "Bern" }).catch(({ code }) => code);
  expect([failure, inputs().map(({ type }) => type)]).toEqual([looks === 3 ? undefined : "missed", sent]);
});

test("a run on a dead guest fails, and says so", async () => {
  const { executor, stop } = await guest({});
  stop();
  const result = await createAgent({ executor, store: memoryStore(), doer: scriptedDoer() }).run("Send it");
  expect(result).toMatchObject({ status: "failed", error: { code: "guest_unreachable" } });
});

describe("a form whose fields have no names of their own", () => {
  async function taught() {
    const state = { labels: ["City", "County"], buttons: ["Send", "Clear"], texts: {}, pressed: [], focus: "" };
    const field = (label, row) =>
      node("label", label, [0, row * 30]) +
      node("entry", "", [100, row * 30], state.texts[label] ?? "", `st:focused="${state.focus === label}"`);
    const shown = () => [
      ...state.labels.map(field),
      ...state.buttons.map((name, index) => node("push-button", name, [index * 100, 100])),
      ...state.pressed.map((name) => node("label", `${name} is done`, [0, 200])),
    ];
    const { executor } = await guest({
      "/accessibility": () => tree(app("form", shown().join(""))),
      "/execute": (inputs) => {
        for (const { type, x, y, text } of inputs) {
          if (type === "text") state.texts[state.focus] = text;
          if (type === "click" && y < 100) state.focus = state.labels[Math.floor(y / 30)];
          if (type === "click" && y >= 100) state.pressed.push(state.buttons[Math.floor(x / 100)]);
        }
        return DONE;
      },
    });
    const store = memoryStore();
    const run = (city, doer?) =>
      createAgent({ executor, store, doer }).run("Enter {city} and clear", {
        params: { city },
        verify: () => state.texts.City === city && state.pressed.length > 0,
      });
    const doer = scriptedDoer((hands) =>
      hands.fill({ role: "textbox", name: "City" }, "Bern").then(() => hands.click("Clear")),
    );
    expect(await run("Bern", doer)).toMatchObject({ status: "succeeded" });
    return { state: Object.assign(state, { texts: {}, pressed: [] }), run };
  }

  test("fills City after it has changed places with County", async () => {
    const { state, run } = await taught();
    state.labels.reverse();
    expect(await run("Chur")).toMatchObject({ status: "succeeded", mode: "replay" });
    expect(state.texts).toEqual({ City: "Chur" });
  });

  test("never presses Send once Clear is gone", async () => {
    const { state, run } = await taught();
    state.buttons = ["Send"];
    expect(await run("Chur")).toMatchObject({ status: "failed", error: { message: expect.stringContaining("Clear") } });
    expect(state.pressed).toEqual([]);
  });
});

describe("a menu's command", () => {
  /** An editor with File > Save, which may or may not answer to the usual key. */
  async function learn({ hasKey, canReset = true }) {
    const state = { isOpen: false, isSaved: false };
    const shown = () =>
      node("menu", "File", [0, 0], state.isOpen ? node("menu-item", "Save", [0, 30]) : "") +
      node("label", state.isSaved ? "Saved" : "Changed", [200, 200]);
    const { executor, inputs } = await guest({
      "/accessibility": () => tree(app("editor", shown())),
      "/execute": () => {
        const { type, y } = inputs().at(-1);
        state.isSaved ||= type === "key" ? hasKey : state.isOpen && y >= 30;
        state.isOpen = type === "click" && y < 30;
        return DONE;
      },
    });
    const store = memoryStore();
    const doer = scriptedDoer((hands) => hands.click("File").then(() => hands.click("Save")));
    const reset = async () => void Object.assign(state, { isOpen: false, isSaved: false });
    const agent = createAgent({ executor, store, doer, timeouts: { commitMs: 100, verifyMs: 100 } });
    const result = await agent.run("Keep my work", {
      verify: () => state.isSaved,
      reset: canReset ? reset : undefined,
    });
    expect([result.status, state.isSaved]).toEqual(["succeeded", true]);
    const { skills } = await store.list("default");
    return skills.map(({ skill, standing }) => [standing.status, ...skill.steps.map((step) => step.keys ?? step.type)]);
  }

  test("becomes its key once the gate has proved it", async () => {
    expect(await learn({ hasKey: true })).toEqual([["active", "ControlOrMeta+s"]]);
  });

  test("stays two clicks if the key does nothing", async () => {
    expect(await learn({ hasKey: false })).toEqual([["active", "click", "click"]]);
  });

  test("stays two clicks if nothing can prove the key", async () => {
    expect(await learn({ hasKey: true, canReset: false })).toEqual([["probation", "click", "click"]]);
  });
});
