// Other people's editors and pickers, as they are published. Each is asked for its own value.
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { describe, test } from "vitest";
import { recording } from "../../src/platforms/playwright/index.js";
import { expectSaved, expectStopped, open } from "./harness.js";

const FOLDER = ".cache/editors/node_modules";
const js = (path) => `<script src=/lib/${path}></script>`;
const css = (path) => `<link rel=stylesheet href=/lib/${path}>`;
const bundled = (contents) =>
  `<script>${buildSync({ stdin: { contents, resolveDir: FOLDER }, bundle: true, write: false }).outputFiles[0].text}</script>`;

async function show(html) {
  const site = await open(`${html}<button id=keep onclick="save([get()])">Save</button>`);
  site.answer = ({ url }, response) =>
    url.startsWith("/lib/") &&
    response
      .setHeader("content-type", url.endsWith(".css") ? "text/css" : "text/javascript; charset=utf-8")
      .end(readFileSync(FOLDER + url.slice(4).split("?")[0]));
  return site;
}

const BOX = `<h2>Code</h2><div id=box style="height:300px;width:600px"></div><script>const old = "old line\\nsecond"</script>`;
const EDITORS = {
  "CodeMirror 5": `${css("codemirror5/lib/codemirror.css")}${js("codemirror5/lib/codemirror.js")}
    <script>const editor = CodeMirror(box, { value: old }); get = () => editor.getValue()</script>`,
  "CodeMirror 6": bundled(`import { basicSetup, EditorView } from "codemirror";
    const editor = new EditorView({ doc: old, parent: box, extensions: [basicSetup, EditorView.theme({ "&": { height: "300px" } })] });
    window.get = () => editor.state.doc.toString()`),
  Ace: `${js("ace-builds/src-min-noconflict/ace.js")}
    <script>const editor = ace.edit(box, { value: old }); get = () => editor.getValue()</script>`,
  Monaco: `${js("monaco-editor/min/vs/loader.js")}<script>require.config({ paths: { vs: "/lib/monaco-editor/min/vs" } });
    require(["vs/editor/editor.main"], () => { const editor = monaco.editor.create(box, { value: old }); get = () => editor.getValue() })</script>`,
  Quill: `${css("quill/dist/quill.snow.css")}${js("quill/dist/quill.js")}
    <script>const editor = new Quill(box, { theme: "snow" }); editor.setText(old); get = () => editor.getText().trimEnd()</script>`,
};

describe.each(Object.entries(EDITORS))("%s", (_name, editor) => {
  test("is taught by keys, and replayed with lines, indents and brackets", async () => {
    const site = await show(BOX + editor);
    const doer = recording(async ({ page }) => {
      await page.waitForFunction("window.get");
      await page.click("#box");
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.type("return 1;");
      await page.click("#keep");
    });
    await site.learn("Set the code to {code}", { code: "return 1;" }, doer);
    const code = 'if (a) {\n  go("x");\n}';
    expectSaved(await site.replay({ code }), [code]);
  });
});

test("Tom Select", async () => {
  const options = ["", "Leeds", "New York", "York"].map((city) => `<option value="${city}">${city}`).join("");
  const site =
    await show(`${css("tom-select/dist/css/tom-select.css")}${js("tom-select/dist/js/tom-select.complete.js")}
    <label for=city>City</label><select id=city>${options}</select><script>new TomSelect(city); get = () => city.value</script>`);
  await site.learn("Move to {city}", { city: "Leeds" }, async ({ click }) => {
    for (const selector of [".ts-control", ".option >> text=Leeds", "#keep"]) await click(selector);
  });
  expectSaved(await site.replay({ city: "York" }), ["York"]);
  expectStopped(await site.replay({ city: "New" }));
});

test("flatpickr", async () => {
  const site = await show(`${css("flatpickr/dist/flatpickr.css")}${js("flatpickr/dist/flatpickr.js")}
    <label>Due <input id=due></label><script>flatpickr(due, { defaultDate: "2027-03-01" }); get = () => due.value</script>`);
  await site.learn("Make it due on March {day}", { day: "17" }, async ({ click }) => {
    for (const selector of ["#due", "[aria-label='March 17, 2027']", "#keep"]) await click(selector);
  });
  expectSaved(await site.replay({ day: "22" }), ["2027-03-22"]);
  // The grid also shows the first days of April.
  expectSaved(await site.replay({ day: "2" }), ["2027-03-02"]);
});
