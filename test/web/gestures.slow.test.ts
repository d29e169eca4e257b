import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectSaved, expectStopped, open } from "./harness.js";

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "web-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return (name = "") => join(folder, name);
}

describe("drag and drop", () => {
  const SCRIPTS = {
    "the browser's own": `for (const card of document.querySelectorAll("li")) card.draggable = true;
      ondragstart = ({ target }) => (held = target); ondragover = (event) => event.preventDefault();
      ondrop = ({ target }) => drop(target);`,
    "by pointer events": `onpointerdown = ({ target }) => (held = target); onpointerup = ({ target }) => drop(target);`,
  };
  const board = (
    script,
    columns,
  ) => `<style>section { float: left; width: 200px; height: 300px; user-select: none }</style>
    ${Object.entries(columns)
      .map(
        ([title, cards]) =>
          `<section id=${title}><h2>${title}</h2><ul>${cards.map((card) => `<li>${card}`).join("")}</ul></section>`,
      )
      .join("")}
    <script>let held; ${script}
    function drop(at) { const column = at.closest("section"); column.lastChild.append(held); save([held.textContent, column.id]) }</script>`;

  test.each(Object.entries(SCRIPTS))("%s", async (_name, script) => {
    const site = await open(board(script, { Todo: ["Paint", "Sand"], Doing: ["Glue"], Done: [] }));
    await site.learn("Move Sand to Done", undefined, ({ drag }) => drag("text=Sand", "#Done"));
    site.html = board(script, { Done: ["Sand"], Todo: ["Glue", "Paint"], Doing: [] });
    expectSaved(await site.replay(undefined, { goal: "Move Paint to Doing" }), ["Paint", "Doing"]);
    expectStopped(await site.replay(undefined, { goal: "Move Paint to Later" }));
  });
});

describe("files", () => {
  const SEND = `<button id=send onclick="$('input').files[0].text().then(save)">Send</button>`;
  test.each([
    ["a file field", "<label>Receipt <input id=pick type=file></label>"],
    [
      "a button in front of a hidden field",
      `<input type=file hidden onchange="$('b').textContent = 'Attached ' + this.files[0].name">
      <button id=pick onclick="$('input').click()">Attach</button><h2><b></b></h2>`,
    ],
  ])("an upload through %s", async (_name, field) => {
    const path = folderWith({ "may.txt": "May", "june.txt": "June" });
    const site = await open(field + SEND);
    await site.learn("Send {file}", { file: path("may.txt") }, async ({ upload, click }) => {
      await expect(upload("#pick", path("june.txt"))).rejects.toThrow(/may not be uploaded/);
      await upload("#pick", path("may.txt"));
      await click("#send");
    });
    expectSaved(await site.replay({ file: path("june.txt") }), "June");
    expectStopped(await site.replay({ file: path("july.txt") }), "unsupported");
  });

  test.each([false, true])("a click that fetches a file is a download (portable: %s)", async (portable) => {
    const path = folderWith();
    const row = (name) => `<tr><td>${name}<td><a id=${name} href=/files/${name}>Export</a>`;
    const site = await open(`<table>${row("Acme")}${row("Globex")}</table>`, {
      executor: { downloads: path(), portable },
      timeouts: { stepMs: 3000 },
    });
    site.answer = ({ url }, response) =>
      url.startsWith("/files/") && response.setHeader("content-disposition", "attachment; filename=a.csv").end(url);
    await site.learn("Export {name}", { name: "Acme" }, ({ click }) => click("#Acme"));
    const { outputs, status } = await site.replay({ name: "Globex" });
    expect([status, readFileSync(outputs.file, "utf8")]).toEqual(["succeeded", "/files/Globex"]);
    expect(outputs.file.startsWith(path())).toBe(true);
    site.answer = undefined;
    if (!portable) expectStopped(await site.replay({ name: "Globex" }), "no_effect");
  });
});
