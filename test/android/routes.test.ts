// The faster routes, against a real gRPC server and a real HTTP server in front of the stand-in phone.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Server, ServerCredentials, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createAgent, memoryStore, secret } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { executorConformance, scriptedDoer } from "../../src/testing/index.js";
import { findOne } from "../../src/testing/scripted-doer.js";
import { conformanceApp, contactsApp } from "./apps.js";
import { Phone } from "./phone.js";

// EMULATOR_PROTOS may name the SDK's own emulator/lib folder, to check our field numbers against.
const folder = process.env.EMULATOR_PROTOS;
const protos = folder
  ? ["emulator_controller.proto", "snapshot_service.proto"].map((name) => join(folder, name))
  : fileURLToPath(new URL("emulator.proto", import.meta.url));
const services = loadSync(protos, { defaults: true, includeDirs: folder ? [folder, join(folder, "../..")] : [] });

async function attach(route, app = conformanceApp()) {
  const phone = await Phone.with(app);
  const executor = android({ adbPath: phone.adbPath, ...(await route(phone)) });
  onTestFinished(() => executor.close().finally(() => phone.close()));
  const at = async (sought) => ({ ref: findOne(await executor.observe(), sought).ref });
  return { phone, executor, at, start: "com.example" };
}

/** Announces itself as an emulator does, and wants its token. */
async function emulator(phone, token = "sesame") {
  const snapshots = new Map();
  let down;
  const handlers = {
    getStatus: () => ({}),
    sendTouch({ touches: [{ x, y, pressure }] }) {
      if (pressure === 0) phone.stroke(down.x, down.y, y, 0);
      down = pressure === 0 ? undefined : (down ?? { x, y });
    },
    getScreenshot: () => ({ image: Buffer.concat([Buffer.from("?PNG"), Buffer.alloc(5e6)]) }),
    getClipboard: () => ({ text: phone.clipboard }),
    setClipboard: ({ text }) => void Object.assign(phone, { clipboard: text }),
    SaveSnapshot: ({ snapshotId }) => ({ success: !!snapshots.set(snapshotId, { ...phone.fields }) }),
    LoadSnapshot({ snapshotId }) {
      Object.assign(phone.fields, snapshots.get(snapshotId));
      return { success: snapshots.has(snapshotId), err: Buffer.from("no such snapshot") };
    },
  };
  const guarded = Object.entries(handlers).map(([name, handle]) => [
    name,
    ({ metadata, request }, reply) =>
      metadata.get("authorization")[0] === "Bearer sesame"
        ? reply(null, handle(request) ?? {})
        : reply({ code: status.UNAUTHENTICATED }),
  ]);
  const server = new Server();
  for (const name of ["EmulatorController", "SnapshotService"])
    server.addService(services[`android.emulation.control.${name}`], Object.fromEntries(guarded));
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());
  mkdirSync(join(phone.folder, "avd/running"), { recursive: true });
  const facts = `port.serial=5554\ngrpc.port=${port}\ngrpc.token=${token}\n`;
  writeFileSync(join(phone.folder, `avd/running/pid_${process.pid}.ini`), facts);
  vi.stubEnv("XDG_RUNTIME_DIR", phone.folder);
  onTestFinished(() => server.forceShutdown());
}

async function treeServer(phone) {
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" && (await json(request));
    if (request.url === "/session/s1/keys") Object.assign(phone, { isAllSelected: body.replace }).write(body.text);
    const source = () => phone.dumps.shift() ?? phone.xml().replace(/(<\/?)node/g, "$1android.view.View");
    response.end(JSON.stringify({ sessionId: "s1", value: request.url === "/session/s1/source" ? source() : null }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  phone.intercept = (call) => (call[4] === "tcp:0" ? `${server.address().port}\n` : undefined);
  for (const name of ["v1.apk", "androidTest.apk", "v1.apk.idsig"])
    writeFileSync(join(phone.folder, `appium-uiautomator2-server-${name}`), "");
  return { grpc: false, treeServer: { apks: phone.folder } };
}

describe.each([emulator, treeServer])("$name", (route) => {
  for (const { name, run } of executorConformance(() => attach(route))) test(name, run);

  test("enters any script, and line breaks", async () => {
    const { phone, executor, at } = await attach(route);
    phone.clipboard = "mine";
    await executor.act({ type: "fill", at: await at("Name"), text: "Zoë 王\n😀\\" });
    expect([findOne(await executor.observe(), "Name").value, phone.clipboard]).toEqual(["Zoë 王\n😀\\", "mine"]);
  });
});

test("touches and pictures go by gRPC, and a password never goes by the clipboard", async () => {
  const app = contactsApp();
  app.seed([..."ABCDEFGHIJKL"]);
  const { phone, executor } = await attach(emulator, app);
  await executor.act({ type: "scroll", dx: 0, dy: 200 });
  expect([phone.scrolled, (await executor.screenshot()).length, phone.trips("input")]).toEqual([200, 5e6 + 4, 0]);

  const form = await attach(emulator);
  const fill = form.executor.act({ type: "fill", at: await form.at("Password"), text: "pässword" });
  await expect(fill).rejects.toMatchObject({ code: "unsupported" });
});

test("a secret never goes by the clipboard, whatever the field", async () => {
  const { phone, executor, start } = await attach(emulator);
  const copied = [];
  Object.defineProperty(phone, "clipboard", { get: () => copied.at(-1) ?? "", set: (text) => copied.push(text) });
  const fill = (hands) => hands.fill("Name", "No. {code}");
  const doer = scriptedDoer(fill, fill);
  const enter = (code, options) =>
    createAgent({ executor, store: memoryStore(), ...options }).run("Enter {code}", {
      start,
      params: { code: secret(code) },
      verify: () => phone.fields.Name === `No. ${code}`,
    });
  const store = memoryStore();
  expect(await enter("tülip", { doer })).toMatchObject({ status: "failed", error: { code: "unsupported" } });
  expect(await enter("tulip", { doer, store })).toMatchObject({ status: "succeeded" });
  expect(await enter("röse", { store })).toMatchObject({ status: "failed", error: { code: "unsupported" } });
  expect([copied, phone.fields.Name]).toEqual([[], "old text"]);
});

test("a snapshot serves as a reset, and one that does not load is an error", async () => {
  const { phone, executor } = await attach(emulator);
  const reset = await executor.snapshot("clean");
  phone.fields.Name = "dirty";
  await reset();
  expect(phone.fields.Name).toBe("old text");
  await expect(executor.restore("other")).rejects.toThrow(/no such snapshot/);
});

test("an emulator that refuses gRPC is driven through adb", async () => {
  const { phone, executor, at } = await attach((phone) => emulator(phone, "wrong"));
  await executor.act({ type: "click", at: await at("Save") });
  expect(phone.trips("input")).toBe(1);
  await expect(executor.snapshot("clean")).rejects.toMatchObject({ code: "reset_failed" });
});

test("the tree server starts only when asked for, restarts when its tree is empty, and stops on close", async () => {
  const commands = ({ calls }) => calls.map((call) => call.slice(3).join(" ")).join("\n");
  const plain = await attach(() => ({ grpc: false }));
  await plain.at("Name");
  expect(commands(plain.phone)).not.toMatch(/install|instrument|forward/);

  const { phone, executor, at } = await attach(treeServer);
  phone.dumps = ["<hierarchy></hierarchy>"];
  await at("Name");
  await executor.close();
  const counts = [/install -r/g, /forward tcp:0/g, /am force-stop/g, /forward --remove/g, /uiautomator dump/g];
  expect(counts.map((pattern) => commands(phone).match(pattern)?.length ?? 0)).toEqual([2, 2, 2, 2, 0]);
});
