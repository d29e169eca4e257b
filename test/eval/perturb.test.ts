import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { perturb, profiles, startArena } from "../../src/eval/index.js";
import { createAgent, memoryStore } from "../../src/index.js";
import { android } from "../../src/platforms/android/index.js";
import { launchBrowser, playwright } from "../../src/platforms/playwright/index.js";
import { fakeExecutor } from "../../src/testing/index.js";
import { contactsApp } from "../android/apps.js";
import { Phone } from "../android/phone.js";

const inCategory = (category) => Object.keys(profiles).filter((name) => profiles[name].category === category);
const SETTINGS = inCategory("state").filter((name) => name !== "partial_loading_skeleton");
const names = async (executor) => (await executor.observe()).elements.map(({ name }) => name).filter(Boolean);
async function click(executor, label) {
  const { ref } = (await executor.observe()).elements.find(({ name }) => name === label);
  await executor.act({ type: "click", at: { ref } });
}

/** Three members, and a button that counts its presses. */
async function counter(profile, seed = 1) {
  const app = fakeExecutor({
    polled: true,
    location: "counter",
    state: { count: 0, opened: 0 },
    onOpen: (state) => state.opened++,
    screen: (state, ui) => [ui.button("Add", () => state.count++), `Count ${state.count}`],
  });
  const executor = perturb(app, profile, { seed });
  onTestFinished(() => executor.close());
  await executor.act({ type: "open", target: "counter" });
  const tap = () => executor.act({ type: "click", at: { x: 5, y: 5 } });
  await executor.observe();
  return { app, executor, tap };
}

describe("on any executor", () => {
  test("there are 25 profiles, and an unknown one or one that cannot be honoured is refused", () => {
    expect(["state", "action", "transition"].map((category) => inCategory(category).length)).toEqual([9, 6, 10]);
    const app = fakeExecutor({ state: {}, screen: () => [] });
    expect(() => perturb(app, "toString")).toThrow(/font_size_large/);
    for (const name of SETTINGS) expect(() => perturb(app, name)).toThrow(/changes a real setting/);
  });

  test("an interruption covers the app and swallows input, and its other button leads away", async () => {
    const { app, executor, tap } = await counter("popup_permission");
    await tap();
    await tap();
    expect(await names(executor)).not.toContain("Add");
    await click(executor, "Allow");
    expect(await names(executor)).not.toContain("Not now");
    await executor.act({ type: "back" });
    await click(executor, "Add");
    expect(app.state.count).toBe(2);
  });

  test.each([
    ["notification_message", 1],
    ["update_app_sheet", 2],
  ])("%s takes only the input that lands on it", async (profile, count) => {
    const { app, executor, tap } = await counter(profile);
    await tap();
    await click(executor, "Add");
    expect(app.state.count).toBe(count);
  });

  test.each(["partial_loading_skeleton", "execution_delay_loading", "execution_delay_frozen"])(
    "%s shows the old screen for two looks",
    async (profile) => {
      const { executor, tap } = await counter(profile);
      await tap();
      await tap();
      const looks = [await names(executor), await names(executor), await names(executor)];
      expect(looks.map((look) => look[1])).toEqual(["Count 0", "Count 0", "Count 1"]);
    },
  );

  test("a hang lasts until a restart, and a crash until the app is opened", async () => {
    const hung = await counter("app_hang_restart_required");
    for (let taps = 0; taps < 3; taps++) await hung.tap();
    await click(hung.executor, "Wait");
    await click(hung.executor, "Restart app");
    await click(hung.executor, "Add");
    expect(hung.app.state).toEqual({ count: 2, opened: 2 });

    const { executor, tap } = await counter("state_reset_home");
    for (let taps = 0; taps < 3; taps++) await tap();
    expect((await executor.observe()).app).toBe("home");
    await executor.act({ type: "open", target: "counter" });
    expect(await names(executor)).toContain("Count 2");
  });

  test("drops follow the seed, at their rate, from the first action on", async () => {
    async function landed(seed) {
      const { app, tap } = await counter("action_drop_random", seed);
      for (let taps = 0; taps < 3; taps++) await tap();
      return app.state.count;
    }
    const all = () => Promise.all(Array.from({ length: 300 }, (_, seed) => landed(seed)));
    const counts = await all();
    expect(await all()).toEqual(counts);
    expect(1 - counts.reduce((sum, count) => sum + count) / 900).toBeCloseTo(0.08, 1);
    expect(new Set(counts).size).toBeGreaterThan(1);
  });

  test("a swallowed action has no writes, and a card is in the picture", async () => {
    const white = await sharp({ create: { width: 80, height: 60, channels: 3, background: "#fff" } }).png();
    const app = fakeExecutor({ state: {}, screen: (_, ui) => [ui.button("Pay", (_, send) => send())] });
    await using executor = perturb({ ...app, screenshot: () => white.toBuffer() }, "app_hang_restart_required");
    await click(executor, "Pay");
    expect(executor.writes()).toHaveLength(1);
    await click(executor, "Pay");
    expect(executor.writes()).toEqual([]);
    const [corner] = await sharp(await executor.screenshot())
      .raw()
      .toBuffer();
    expect(corner).toBeLessThan(150);
  });
});

describe("on the stand-in phone", () => {
  const before = [
    ["system font_scale", "1.1"],
    ["uimode night", "auto"],
    ["wm density", "400"],
  ];
  async function phoneWith(...chosen) {
    const phone = await Phone.with(contactsApp());
    onTestFinished(() => phone.close());
    for (const [key, value] of before) phone.settings.set(key, value);
    return [
      phone,
      chosen.reduce((inner, name) => perturb(inner, name), android({ adbPath: phone.adbPath, grpc: false })),
    ];
  }

  test("settings are changed together, and put back as they were", async () => {
    const [phone, executor] = await phoneWith("font_size_large", "ui_theme_dark", "display_size_dpi_compact");
    await executor.observe();
    expect(Object.fromEntries(phone.settings)).toEqual({
      "system font_scale": "1.35",
      "uimode night": "yes",
      "wm density": "340",
      "wm size": "1015x2256",
    });
    await executor.close();
    expect([...phone.settings]).toEqual(before);
  });

  test("a change that fails half-way is undone at once", async () => {
    const [phone, executor] = await phoneWith("orientation_landscape");
    phone.intercept = (call) => (call.join(" ") === "settings put system user_rotation 1" ? [1, "denied"] : undefined);
    await expect(executor.observe()).rejects.toThrow(/denied/);
    expect([...phone.settings]).toEqual(before);
  });
});

describe("on the web", () => {
  let arena;
  let browser;
  beforeAll(async () => {
    [arena, browser] = await Promise.all([startArena(), launchBrowser()]);
  });
  afterAll(() => Promise.all([arena.close(), browser.close()]));

  test("settings reach the page, and leave neither this document nor the next changed", async () => {
    await using page = await browser.newPage();
    const facts = () =>
      page.evaluate(() => ({
        text: document.querySelector("header b").getBoundingClientRect().width,
        isDark: matchMedia("(prefers-color-scheme: dark)").matches,
        width: innerWidth,
        date: new Date(2030, 2, 25, 13).toLocaleString(),
      }));
    await page.goto(arena.url);
    const before = await facts();
    const chosen = ["font_size_large", "ui_theme_dark", "display_size_dpi_zoomed_out", "locale_date_format_eu24"];
    const executor = chosen.reduce((inner, name) => perturb(inner, name), playwright({ page }));
    await executor.act({ type: "open", target: `${arena.url}settings` });
    await page.waitForURL(`${arena.url}settings`);
    const { text, ...rest } = await facts();
    expect(rest).toEqual({ isDark: true, width: 1482, date: "25/03/2030, 13:00:00" });
    expect(text / before.text).toBeCloseTo(1.35, 1);
    await executor.close();
    expect(await facts()).toEqual(before);
    await page.reload();
    expect(await facts()).toEqual(before);
  });

  test("replay finds its place after a pop-up whose dismissal closes a menu, and after a crash", async () => {
    await using page = await browser.newPage();
    const store = memoryStore();
    const { goal, start, params, verify, reset, doer } = arena.tasks.find(({ id }) => id === "refund-corvid");
    async function run(executor, more) {
      await reset();
      await using agent = createAgent({ executor, store });
      const remedies = [];
      agent.on("recovery", ({ remedy }) => remedies.push(remedy));
      return [(await agent.run(goal, { start, params, verify, ...more })).status, verify(), ...remedies];
    }
    await run(playwright({ page }), { doer });
    const under = (profile) => run(perturb(playwright({ page }), profile));
    expect(await under("popup_security")).toEqual(["succeeded", true, "dismiss", "backtrack"]);
    expect(await under("state_reset_home")).toEqual(["succeeded", true, "reopen"]);
  });

  test.each([
    ["saved it", "succeeded"],
    ["only said 200", "uncertain"],
  ])("a form whose app vanishes after the commit is opened again, where the server %s", async (server, status) => {
    await using page = await browser.newPage();
    const store = memoryStore();
    const { goal, start, params, verify, reset, doer } = arena.tasks.find(({ id }) => id === "settings-email");
    await reset();
    await createAgent({ executor: playwright({ page }), store }).run(goal, { start, params, verify, reset, doer });
    await reset();
    if (server !== "saved it")
      await page.route("**/settings", (route) => (route.request().postData() ? route.fulfill({}) : route.fallback()));
    const executor = perturb(playwright({ page }), "state_reset_home");
    await using agent = createAgent({ executor, store });
    expect([(await agent.run(goal, { start, params })).status, verify()]).toEqual([status, status === "succeeded"]);
  });

  test("an interruption is in the page, outlasts a reload, and goes when it is undone", async () => {
    await using page = await browser.newPage();
    const executor = perturb(playwright({ page }), "interstitial_ad");
    await page.goto(arena.url);
    await click(executor, "Settings");
    await expect(click(executor, "Save settings")).rejects.toThrow(/covers it/);
    await executor.act({ type: "open", target: arena.url });
    expect(await page.getByRole("button", { name: "Maybe later" }).isVisible()).toBe(true);
    await executor.close();
    expect(await page.getByRole("dialog").count()).toBe(0);
  });
});
