// These wait out real timeouts, so they run with `npm run test:vision`.
import { describe, test } from "vitest";
import { secret } from "../../src/index.js";
import { drawn, icon, rect, right, text, tiles } from "./drawn.js";

describe.concurrent("tiles", () => {
  test.for([
    ["Save", "Cancel"],
    ["tick", "cross"],
  ])("%s is found after a swap, in a dark theme and at other sizes", async ([wanted, other], { expect }) => {
    const app = drawn(tiles(wanted, other));
    await app.teach("Keep the drawing", [50, 90], wanted);
    app.draw = tiles(other, wanted);
    for (app.look of [{}, { theme: "dark", scale: 1.5 }, { scale: 0.8, density: 2 }])
      expect(await app.run("Keep the drawing")).toEqual(right(wanted));
  });

  test.for([
    ["ambiguous", ["tick", "tick"]],
    ["target_missing", ["cross", "plus"]],
    ["target_missing", []],
  ])("%s among %j, and nothing is pressed", async ([outcome, faces], { expect }) => {
    const app = drawn(tiles("tick", "cross"));
    await app.teach("Keep the drawing", [50, 90], "tick");
    app.draw = tiles(...faces);
    expect(await app.run("Keep the drawing")).toMatchObject({ outcome, pressed: [] });
  });

  test.for([
    ["one of two identical tiles", tiles("tick", "tick"), "tick"],
    ["one of two tiles of one name", () => [text(40, 60, "Choose"), ...tiles("Save", "Save")()], "Save"],
    ["a flat tile", () => [{ svg: rect([40, 80, 140, 80], "#c33"), box: [40, 80, 140, 80], said: "red" }], "red"],
    ["a blank picture", () => [], "nothing"],
  ])("a click on %s is never replayed", async ([, draw, said], { expect }) => {
    const app = drawn(draw);
    await app.teach("Keep the drawing", [50, 90], said);
    expect(await app.run("Keep the drawing")).toMatchObject({ outcome: "needs_doer", pressed: [] });
  });

  test("an icon with a twin is known by its neighbour", async ({ expect }) => {
    const pair = (y, name) => [icon(40, y, name), { svg: icon(100, y, "plus"), box: [100, y, 32, 32], said: name }];
    const app = drawn(() => [...pair(60, "up"), ...pair(200, "ring")]);
    await app.teach("Add one more", [116, 216], "ring");
    app.draw = () => [...pair(60, "ring"), ...pair(200, "up")];
    expect(await app.run("Add one more")).toEqual(right("ring"));
  });

  test("a doer's click follows its icon, if the tiles swap after it has looked", async ({ expect }) => {
    const app = drawn(tiles("tick", "cross"));
    const doer = {
      async run(session) {
        const { ref } = (await session.observe()).elements.find(({ role }) => role === "button");
        app.draw = tiles("cross", "tick");
        await session.act({ type: "click", at: { ref } });
      },
    };
    expect((await app.run("Keep the drawing", { doer })).pressed).toEqual(["tick"]);
  });

  test("a press whose effect does not show is no success", async ({ expect }) => {
    const app = drawn(tiles("tick", "cross"));
    await app.teach("Keep the drawing", [50, 90], "tick");
    app.isMute = true;
    expect(await app.run("Keep the drawing")).toMatchObject({ outcome: "commit_unknown", pressed: ["tick"] });
  });
});

describe.concurrent("on a grid, where no shape stands apart", () => {
  const ground = `<pattern id="grid" width="13" height="13" patternUnits="userSpaceOnUse">
    <path d="M0 0.5 H13 M0.5 0 V13" stroke="FACE"/></pattern><rect width="640" height="320" fill="url(#grid)"/>`;
  const pins =
    (...names) =>
    () => [
      ground,
      ...names.map((name, index) => ({
        svg: icon(80 + index * 150, 120, name),
        box: [80 + index * 150, 120, 32, 32],
        said: name,
      })),
    ];

  test.for([
    ["where it was", ["cross", "up"], {}],
    ["elsewhere", ["up", "cross"], {}],
    ["larger", ["up", "cross"], { scale: 1.4 }],
    ["with light and dark changed", ["up", "cross"], { theme: "dark" }],
  ])("a place is found %s", async ([, names, look], { expect }) => {
    const app = drawn(pins("cross", "up"));
    const skill = await app.teach("Mark the place", [96, 136], "cross");
    expect(skill.steps[0].target.attributes.patch).toMatch(/^96 136 /);
    Object.assign(app, { draw: pins(...names), look });
    expect(await app.run("Mark the place")).toEqual(right("cross"));
  });

  test.for([
    ["ambiguous", ["cross", "cross"]],
    ["target_missing", ["plus", "up"]],
  ])("%s among %j", async ([outcome, names], { expect }) => {
    const app = drawn(pins("cross", "up"));
    await app.teach("Mark the place", [96, 136], "cross");
    app.draw = pins(...names);
    expect(await app.run("Mark the place")).toMatchObject({ outcome, pressed: [] });
  });

  test("a run with a secret keeps no patch", async ({ expect }) => {
    const learned = await drawn(pins("cross")).teach("Mark the place", [96, 136], "cross", { pin: secret("4711") });
    expect(learned.steps).toMatchObject([{ type: "ask" }]);
  });
});
