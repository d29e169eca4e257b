import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { clipboardProbe, docxProbe, fileProbe } from "preact-sdk";
import { desktop, macos } from "preact-sdk/macos";
import { osworld, osworldEnv } from "preact-sdk/osworld";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { readVerdict } from "../../src/core/verifier.js";
import { explain } from "../../src/platforms/desktop/native/library.js";

const folder = mkdtempSync(join(tmpdir(), "desktop-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const passes = async (verifier, params = {}) =>
  readVerdict(await verifier.verify({ goal: "", params, outputs: {} }, { signal: new AbortController().signal }))
    .passed;

test.each([
  () => desktop({ apps: { editor: "mousepad -n" } }),
  () => osworld({ url: "localhost:5000" }),
  () => osworldEnv({ pyton: "python" }),
  () => clipboardProbe({}),
  () => docxProbe({ path: "" }),
])("refuses bad options: %s", (make) => {
  expect(make).toThrow(expect.objectContaining({ code: "invalid_option" }));
});

test.runIf(process.platform === "linux")("says when there is no display, or no Mac", async () => {
  vi.stubEnv("DISPLAY", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(desktop().observe()).rejects.toThrow(/DISPLAY is not set/);
  expect(macos).toThrow(/needs a Mac/);
});

test.each(["Accessibility", "Screen Recording"])("a denied permission names the %s setting", (setting) => {
  const denied = Object.assign(new Error("denied"), { name: "PermissionDeniedError" });
  const message = expect.stringContaining(`Privacy & Security > ${setting}`);
  expect(explain(denied, setting)).toMatchObject({ code: "permission_denied", message });
});

test("fileProbe's equals wants the whole text", async () => {
  const probe = fileProbe({ path: write("note.txt", "Buy milk\r\nand eggs\n"), equals: "{note}" });
  expect(await passes(probe, { note: "Buy milk\nand eggs" })).toBe(true);
  expect(await passes(probe, { note: "Buy milk" })).toBe(false);
});

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16", (text) => Buffer.from(text, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(text, "utf16le").swap16()],
])("fileProbe reads %s with its mark and line breaks, as Notepad saves it", async (_, encode) => {
  const path = write("notepad.txt", encode("\uFEFFZoë 王\r\nand eggs"));
  expect(await passes(fileProbe({ path, equals: "Zoë 王\nand eggs", contains: "王\nand" }))).toBe(true);
});

test("docxProbe joins runs, leaves out tracked deletions, and says no to half a file", async () => {
  const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
  const body = `<w:p>${run("Dear Zo")}${run("ë &amp; co")}<w:del>${run("old")}</w:del></w:p><w:p>${run("Bye")}</w:p>`;
  const bytes = zipSync({ "word/document.xml": strToU8(`<w:document xmlns:w="w">${body}</w:document>`) });
  const path = write("letter.docx", bytes);
  expect(await passes(docxProbe({ path, equals: "Dear {name}\nBye" }), { name: "Zoë & co" })).toBe(true);
  expect(await passes(docxProbe({ path, contains: "old" }))).toBe(false);
  expect(await passes(docxProbe({ path: write("half.docx", bytes.slice(0, 60)) }))).toBe(false);
});

test("osworldEnv reverts the guest at each reset, and scores only when asked", async () => {
  mkdirSync(join(folder, "desktop_env"));
  write(
    "desktop_env/desktop_env.py",
    `
class DesktopEnv:
    vm_ip, server_port, is_environment_used = "127.0.0.1", 0, False
    def __init__(self, **options): self.log = open("calls", "w", buffering=1)
    def reset(self, task_config): print("reset", self.is_environment_used, file=self.log)
    def step(self, action): print(action, file=self.log)
    def evaluate(self): print("evaluate", file=self.log); return 0.5
    def close(self): print("close", file=self.log)`,
  );
  const env = osworldEnv({ cwd: folder });
  onTestFinished(() => env.close());
  await expect(env.begin(write("bad.json", "{}"))).rejects.toMatchObject({ code: "invalid_option" });
  const file = { id: "t", instruction: "Do it", related_apps: ["os"], evaluator: { func: "exact_match" } };
  const { goal, options, giveUp } = await env.begin(write("task.json", JSON.stringify(file)));
  expect([goal, options.app, options.verify.sideEffects]).toEqual(["Do it", "os", true]);
  expect(await passes(options.verify)).toBe(false);
  await options.reset();
  expect(await giveUp()).toBe(0.5);
  await env.close();
  expect(readFileSync(join(folder, "calls"), "utf8")).toBe(
    "reset False\nevaluate\nreset True\nFAIL\nevaluate\nclose\n",
  );
});
