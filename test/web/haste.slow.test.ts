import { describe, expect, test } from "vitest";
import { expectSaved, open } from "./harness.js";

const GOAL = "Save the note {note}";
/** A timer of this length never fires by itself on a page that is `STUCK`. So only haste gets a replay past it. */
const MS = 400;
const STUCK = "<script>window.isStuck = true</script>";

async function taught(html, options = {}, clicks = ["#save"]) {
  const site = await open(html, options);
  await site.page.context().addInitScript((stuckMs) => {
    const set = setTimeout;
    const isStuck = (ms) => Reflect.get(window, "isStuck") && ms === stuckMs;
    Reflect.set(window, "setTimeout", (callback, ms) => set(callback, isStuck(ms) ? 1e6 : ms));
  }, MS);
  await site.learn(GOAL, { note: "first" }, async ({ fill, click }) => {
    await fill("input", "first");
    for (const selector of clicks) await click(selector);
  });
  return site;
}

const form = (onInput) => `<label>Note <input></label><button id=save onclick="save(kept)">Save</button>
  <script>let kept, timer, typedAt; const keep = () => (kept = { note: $("input").value, waited: Date.now() - typedAt >= ${MS - 5} });
  $("input").oninput = () => { typedAt = Date.now(); clearTimeout(timer); ${onInput} }</script>`;
const DEBOUNCE = `timer = setTimeout(keep, ${MS})`;

describe("a debounce", () => {
  test.each([
    ["set by the typing", DEBOUNCE],
    ["set a task later", `setTimeout(() => { ${DEBOUNCE} })`],
    [
      "that checks the clock, as lodash's does",
      `const expire = () => (Date.now() - typedAt >= ${MS} ? keep() : (timer = setTimeout(expire, ${MS})));
       timer = setTimeout(expire, ${MS})`,
    ],
  ])("%s is fired early, and the commit has its value", async (_name, onInput) => {
    const site = await taught(form(onInput));
    site.html = STUCK + site.html;
    expectSaved(await site.replay({ note: "second" }), { note: "second", waited: expect.any(Boolean) });
    expect(await site.page.evaluate("Date.now.toString()")).toContain("[native code]");
  });

  test.each([
    ["may be a worker's time limit", `new Worker(URL.createObjectURL(new Blob())).postMessage(1); ${DEBOUNCE}`, {}],
    ["follows the server's answer", `fetch("/hint").then(() => { ${DEBOUNCE} })`, {}],
    ["is an interval, as RxJS's is", `timer = setInterval(() => { clearInterval(timer); keep() }, ${MS})`, {}],
    ["is met with shortcuts off", DEBOUNCE, { shortcuts: false }],
  ])("takes its time if it %s", async (_name, onInput, options) => {
    const site = await taught(form(onInput), options);
    expectSaved(await site.replay({ note: "second" }), { note: "second", waited: true });
  });
});

describe("a debounce that uses the result of other work", () => {
  // On a busy machine the work may outlast the debounce, which is in order too if it has taken its time.
  const page = (work) => `<label>Note <input></label><label><input type=checkbox id=urgent> Urgent</label>
    <button id=save onclick="save({ note: $('input').value, isInOrder })">Save</button>
    <script>let isDone, isInOrder; const done = () => (isDone = true);
    const echo = "const echo = (to) => setTimeout(() => to.postMessage(1), 250); onmessage = ({ ports: [port] }) => port ? (port.onmessage = () => echo(port)) : echo(self)";
    const worker = new Worker(URL.createObjectURL(new Blob([echo])));
    const [far, near] = [new MessageChannel(), new MessageChannel()];
    worker.postMessage(0, [far.port2]);
    worker.onmessage = far.port1.onmessage = done;
    const spin = () => { for (const at = Date.now(); Date.now() - at < 5; ); };
    const times = (left, later) => (left ? later(() => times(left - 1, later)) : done());
    $("input").oninput = () => {
      const typedAt = Date.now();
      ${work};
      setTimeout(() => (isInOrder = isDone || Date.now() - typedAt >= ${MS - 5}), ${MS});
    }</script>`;

  test.each([
    ["frames", "times(5, requestAnimationFrame)"],
    [
      "a scheduler's tasks",
      "times(12, (next) => { spin(); near.port1.onmessage = next; near.port2.postMessage(null) })",
    ],
    ["an interval", "const id = setInterval(() => { clearInterval(id); done() }, 200)"],
    ["IndexedDB", "indexedDB.open(String(typedAt)).onsuccess = done"],
    ["a message port", "far.port1.postMessage({})"],
    ["a worker, though another input has come since", "worker.postMessage(1)", ["#urgent", "#save"]],
  ])("waits for %s", async (_name, work, clicks = ["#save"]) => {
    const site = await taught(page(work), {}, clicks);
    expectSaved(await site.replay({ note: "second" }), { note: "second", isInOrder: true });
  });
});

test.each([
  ["a frame", "requestAnimationFrame(undo)"],
  ["a short timer", "setTimeout(undo, 30)"],
])("an outcome that is taken back %s after the answer is no success", async (_name, later) => {
  const site = await taught(`<form><label>Note <input></label><button id=save>Save</button></form><ul></ul><script>
    const undo = () => { $("ul").innerHTML = ""; $("#said").textContent = "Error: could not save" };
    $("form").onsubmit = async (event) => {
      event.preventDefault();
      $("ul").innerHTML = "<li>" + $("input").value;
      const { errors } = await (await post({ note: $("input").value })).json();
      if (errors) ${later};
    }</script>`);
  site.answer = (request, response) => request.method === "POST" && response.end('{"errors":["full"]}');
  const { status, saved } = await site.replay({ note: "second" });
  expect(status).not.toBe("succeeded");
  expect(saved).toHaveLength(1);
});

test("an animation does not end before a timer that is due first", async () => {
  const site = await taught(
    `<label>Note <input></label><button id=next>Next</button><div style="translate: 0; transition: translate 500ms">Panel</div>
    <script>$("#next").onclick = () => {
      let isInOrder = false;
      setTimeout(() => (isInOrder = true), 250);
      $("div").style.translate = "40px";
      $("div").ontransitionend = () => setTimeout(() => {
        const kept = { note: $("input").value, isInOrder };
        $("#next").outerHTML = "<button id=save>Save</button>";
        $("#save").onclick = () => save(kept);
      });
    }</script>`,
    {},
    ["#next", "#save"],
  );
  expectSaved(await site.replay({ note: "second" }), { note: "second", isInOrder: true });
});

describe("a timer that a press sets", () => {
  const panel = (style) => `<label>Note <input></label><button id=next>Next</button><div style="${style}">Panel</div>
    <script>$("#next").onclick = () => {
      const pressedAt = Date.now();
      $("div").style.translate = "40px";
      setTimeout(() => {
        const waited = Date.now() - pressedAt >= ${MS - 5};
        $("#next").outerHTML = "<button id=save>Save</button>";
        $("#save").onclick = () => save({ note: $("input").value, waited });
      }, ${MS});
    }</script>`;

  test("ends with the animation that it tidies up after", async () => {
    const site = await taught(panel(`translate: 0; transition: translate ${MS}ms`), {}, ["#next", "#save"]);
    // The animation is wound back all the time, so that it does not end by itself on a busy machine.
    site.html = `${STUCK}${site.html}<script>addEventListener("click", () => document.getAnimations().forEach((each) =>
      setInterval(() => each.playState === "running" && (each.currentTime = 0), 20)))</script>`;
    expectSaved(await site.replay({ note: "second" }), { note: "second", waited: expect.any(Boolean) });
  });

  test("takes its time with no animation", async () => {
    const site = await taught(panel(""), {}, ["#next", "#save"]);
    expectSaved(await site.replay({ note: "second" }), { note: "second", waited: true });
  });
});
