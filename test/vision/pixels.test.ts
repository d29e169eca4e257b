import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sharp from "sharp";
import { describe, expect, test, vi } from "vitest";
import { likeCrop } from "../../src/core/locate/crops.js";
import { Tree } from "../../src/core/locate/tree.js";
import { perturb } from "../../src/eval/index.js";
import { secret } from "../../src/index.js";
import { readFrames, renderScreenText, vision } from "../../src/vision/index.js";
import { Reader } from "../../src/vision/ocr.js";
import { Typed } from "../../src/vision/typed.js";
import { drawn, ICONS, icon, picture, rect, right, SIZE, text, tile, tiles } from "./drawn.js";

const camera = (png, elements = []) => ({
  platform: "camera",
  observe: async () => ({ location: "still", size: SIZE, elements }),
  act: async () => {},
  screenshot: async () => png,
});
const see = async (parts, look?) => vision(camera(await picture(parts, look))).observe();
const told = ({ elements }) =>
  elements
    .filter(({ name, value }) => name || value)
    .map(({ role, name, value }) => `${role} ${name}${value ? `=${value}` : ""}`);

describe.concurrent("replay", () => {
  test("a table is learned on one row, and replayed on the right one or none", async ({ expect }) => {
    const table = (names) => () =>
      names.flatMap((name, index) => [
        text(40, 86 + index * 44, name),
        text(270, 86 + index * 44, "42.00"),
        tile([460, 65 + index * 44, 100, 30], "Refund", name),
      ]);
    const app = drawn(table(["Acme Labs Europe", "Globex", "Acme Labs"]));
    await app.teach("Refund {customer}", [510, 124], "Globex", { customer: "Globex" });
    const refund = (customer) => app.run("Refund {customer}", { params: { customer } });
    app.draw = table(["Acme Labs", "Acme Labs Europe", "Globex"]);
    expect(await refund("Acme Labs")).toEqual(right("Acme Labs"));
    app.draw = table(["Globex", "Acme Labs Europe"]);
    expect(await refund("Acme Labs")).toMatchObject({ outcome: "not_found", pressed: [] });
  });

  test("a secret that is typed and shown stays out of the skill", async ({ expect }) => {
    const field = { svg: rect([120, 80, 240, 30], "#fff", 'stroke="#777"'), box: [120, 80, 240, 30], said: "" };
    const app = drawn(({ typed }) => [
      text(40, 101, "Token"),
      field,
      text(126, 101, typed),
      tile([120, 160, 100, 30], "Save"),
    ]);
    const seen = [];
    const doer = {
      async run(session) {
        await session.act({ type: "fill", at: { x: 200, y: 95 }, text: "{token}" });
        seen.push(await session.observe());
        await session.act({ type: "click", at: { x: 170, y: 175 } });
      },
    };
    const params = { token: secret("kIl1-O0w7-zebra") };
    const result = await app.agent.run("Store {token}", { doer, params, verify: () => app.pressed.length > 0 });
    expect([result.status, app.typed]).toEqual(["succeeded", "kIl1-O0w7-zebra"]);
    expect(JSON.stringify([result.steps, seen, await app.agent.skills.get(result.skill.id)])).not.toMatch(/zebra|crop/);
  });

  test("a secret that the app shows letter by letter is in no crop, and the pressed icon still is", async ({
    expect,
  }) => {
    const letters = [..."WKMH"].map((letter, at) => text(40 + at * 70, 250, letter).replace('"16"', '"32"'));
    const app = drawn(({ pressed }) => [...tiles("tick", "cross")(), ...(pressed.length > 0 ? letters : [])]);
    app.isMute = true;
    const params = { code: secret("WKMH") };
    const shapes = (data) => JSON.stringify(data).match(/[a-z]{258}/g) ?? [];
    expect(shapes(await app.teach("Show the code", [50, 90], "tick")).length).toBeGreaterThan(1);
    app.pressed = [];
    expect(shapes(await app.teach("Reveal it", [50, 90], "tick", params))).toHaveLength(1);
    expect(await app.run("Reveal it", { params })).toEqual(right("tick"));
  });

  test("a secret that the app shows and that is misread reaches neither the doer nor its picture", async ({
    expect,
  }) => {
    const app = drawn(() => [text(40, 60, "Key quartz-wa1nut-basalt"), text(40, 160, "Walnut")]);
    const seen = [];
    const doer = {
      run: async (session) => void seen.push(await session.observe(), await session.screenshot()),
    };
    await app.agent.run("Look", { doer, params: { key: secret("quartz-walnut-basa1t") } });
    const [screen, png] = seen;
    expect(told(screen)).toEqual(["text \uFFFD", "text Walnut"]);
    expect(JSON.stringify(await vision(camera(png)).observe())).not.toContain("quartz");
  });
});

describe("crops", () => {
  const crops = async (names, look?) => {
    const screen = await see(
      names.map((name, index) => icon(20 + index * 55, 60, name)),
      look,
    );
    return { tree: Tree.of(screen), shapes: screen.elements.filter(({ attributes }) => attributes?.crop) };
  };

  test.for([0.6, 1.5])("at a scale of %d, each icon finds itself and no other", async (scale) => {
    const names = Object.keys(ICONS);
    const [learned, { tree, shapes }] = [await crops(names), await crops(names, { scale, theme: "dark" })];
    expect(learned.shapes).toHaveLength(names.length);
    learned.shapes.forEach(({ attributes }, index) => {
      const crop = { shape: attributes.crop };
      expect(likeCrop(tree, shapes, crop), names[index]).toEqual([shapes[index]]);
      expect(likeCrop(tree, shapes.toSpliced(index, 1), crop), names[index]).toEqual([]);
    });
  });

  test("a red icon is not a green one", async () => {
    const screen = await see([icon(40, 60, "ring", "#d22"), icon(140, 60, "ring", "#2a2")]);
    const [red, green] = screen.elements.filter(({ attributes }) => attributes?.crop);
    expect(likeCrop(Tree.of(screen), [green], { shape: red.attributes.crop })).toEqual([]);
  });
});

describe("elements", () => {
  test("only what changed is read again", async () => {
    await see([text(40, 60, "Quartz"), text(40, 120, "Walnut")]);
    const { count } = Reader.of("eng");
    expect(told(await see([text(90, 200, "Quartz"), text(40, 120, "Basalt")]))).toEqual(["text Basalt", "text Quartz"]);
    expect(Reader.of("eng").count - count).toBe(1);
  });

  test("a name is never cut short: by a wrap, a wide space or the edge", async () => {
    const screen = await see([
      ...[text(40, 60, "Acme Labs"), text(40, 78, "Europe"), text(270, 60, "42.00")],
      ...[text(40, 120, "Acme B").replace("sans-serif", "monospace"), text(270, 120, "42.00")],
      text(540, 250, "Acme Labs Europe"),
      ...[text(40, 280, "Globex"), text(40, 298, "Asia")],
    ]);
    expect(told(screen)).toEqual([
      "cell Acme Labs Europe",
      "cell 42.00",
      "cell Acme B",
      "cell 42.00",
      "text Globex Asia",
    ]);
  });

  test("a name in small type does not lose its accent and become another", async () => {
    const names = ["Müller", "García", "Garçon", "Jäger", "Miller", "Garcia"];
    const screen = await see(names.map((name, at) => text(40, 40 + at * 48, name).replace('"16"', '"12"')));
    const marked = expect.stringMatching(/\uFFFD$/);
    expect(told(screen)).toEqual([marked, marked, marked, marked, "text Miller", "text Garcia"]);
  });

  test("a letter with a stroke or a hook, or with no dot, is not taken for its plain twin", async () => {
    const names = ["Møller", "Michał", "Anđela", "Aydın", "Zając", "Moller"];
    const screen = await see(names.map((name, at) => text(40, 40 + at * 48, name).replace('"16"', '"14"')));
    expect(told(screen)).toEqual([...Array(5).fill(expect.stringMatching(/\uFFFD$/)), "text Moller"]);
  });

  test("the cells of a ruled table are no fields", async () => {
    const rows = [
      ["Customer", "Amount"],
      ["Globex", "42.00"],
      ["Initech", "75.50"],
    ];
    const cells = rows.flatMap((row, down) =>
      row.map((words, across) => {
        const [x, y] = [40.5 + across * 200, 40.5 + down * 30];
        return rect([x, y, 200, 30], "#fff", 'stroke="#888"') + text(x + 6, y + 21, words);
      }),
    );
    expect(told(await see(cells))).toEqual(
      rows.flat().map((words, at) => `${at < 2 ? "columnheader" : "cell"} ${words}`),
    );
  });

  test("with a tree, only its canvas is read", async () => {
    const elements = [
      { ref: "1", role: "text", name: "Quartz", box: { x: 40, y: 40, width: 80, height: 30 } },
      {
        ref: "2",
        role: "img",
        name: "",
        box: { x: 0, y: 100, width: 640, height: 200 },
        attributes: { tag: "canvas" },
      },
    ];
    const png = await picture([text(40, 60, "Quartz"), tile([40, 120, 140, 80], "Save")]);
    const screen = await vision(camera(png, elements)).observe();
    expect(told(screen)).toEqual(["text Quartz", "button Save"]);
    expect(screen.elements.at(-1).box).toEqual({ x: 40, y: 120, width: 140, height: 80 });
  });

  test("a click that was aimed from an old picture is refused if that has changed", async () => {
    const app = drawn(tiles("tick", "cross"));
    const executor = vision(app.executor);
    const { ref } = (await executor.observe()).elements.find(({ role }) => role === "button");
    app.draw = tiles("cross", "tick");
    await new Promise((resolve) => setTimeout(resolve, 260));
    await expect(executor.act({ type: "click", at: { ref } })).rejects.toMatchObject({ code: "missed" });
    expect(app.pressed).toEqual([]);
  });

  test.for(["popup_permission", "execution_delay_loading"])("what a look is for passes through %s", async (name) => {
    const observe = vi.fn(camera(undefined).observe);
    await using executor = perturb({ ...camera(undefined), observe }, name);
    await executor.observe({ patch: "here" });
    expect(observe).toHaveBeenLastCalledWith({ patch: "here" });
  });

  test("a screenshot that fails for a moment is taken again", async () => {
    const shots = [() => Promise.reject(new Error("between pages")), () => picture([text(40, 60, "Quartz")])];
    expect(told(await vision({ ...camera(undefined), screenshot: () => shots.shift()() }).observe())).toEqual([
      "text Quartz",
    ]);
  });

  test("typed text that is misread is not passed on", () => {
    const typed = Object.assign(new Typed(), { focus: { x: 5, y: 5 } });
    typed.note("hunter2-Il0");
    const field = { ref: "1", role: "textbox", name: "", box: { x: 0, y: 0, width: 99, height: 20 } };
    const read = (value) => typed.correct([{ ...field, value }])[0].value;
    expect([read("hunter2 -l1O"), read("hunterZ-Il0"), read("")]).toEqual(["hunter2-Il0", "\uFFFD", ""]);
  });

  test("a folder of screenshots becomes screen text", async () => {
    await using folder = await mkdtempDisposable(join(tmpdir(), "preact-frames-"));
    const still = [text(40, 60, "Quartz"), text(40, 120, "Walnut")];
    await writeFile(join(folder.path, "9.png"), await picture(still));
    await writeFile(join(folder.path, "10.png"), await picture([...still, text(40, 200, "Basalt")]));
    expect(renderScreenText(await readFrames(folder.path))).toMatch(
      /^screenevents-state\n@0\nS640,320\n=1 \d+,\d+ Quartz\n\d+,\d+ Walnut\n@1000\n\+3 \d+,\d+ Basalt\n$/,
    );
    await writeFile(join(folder.path, "11.png"), "no picture");
    await expect(readFrames(folder.path)).rejects.toThrow(/^11\.png: The picture cannot be read/);
  });
});

describe("bad input", () => {
  test("a corrupt, empty or huge picture is refused", async () => {
    const png = await picture(tiles("tick")());
    const huge = await sharp(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'))
      .png()
      .toBuffer();
    for (const offset of [16, 20]) huge.writeUInt32BE(20_000, offset);
    huge.writeUInt32BE((await import("node:zlib")).crc32(huge.subarray(12, 29)), 29);
    for (const bad of [png.subarray(0, png.length / 2), new Uint8Array(), Buffer.from("text")])
      await expect(vision(camera(bad)).observe()).rejects.toMatchObject({ code: "bad_picture" });
    await expect(vision(camera(huge)).observe()).rejects.toThrow(/pixel limit/);
  });

  test("what is missing is named", async () => {
    expect(() => vision({ ...camera(undefined), screenshot: undefined })).toThrow(/screenshot/);
    const png = await picture([text(40, 60, "Quartz")]);
    await expect(vision(camera(png), { language: "deu" }).observe()).rejects.toThrow(
      "npm install tesseract.js @tesseract.js-data/deu",
    );
  });
});
