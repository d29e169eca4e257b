import { describe, expect, it } from "vitest";
import { analyze } from "../../src/eval/analysis/analysis.js";
import { runBatch } from "../../src/eval/index.js";
import { cheat, newFolder, shopSandbox, textOf } from "./sandbox.js";

const clean = { arm: "a", task: "t", seed: 0, profile: "clean", category: "clean", outcome: "right", troubles: [] };
const failing = (code, more = {}) => ({
  ...clean,
  profile: "p",
  category: "custom",
  outcome: "failed",
  error: { code },
  ...more,
});

describe("the analysis", () => {
  it.each([
    ["did_harm", failing("threw", { outcome: "wrong", harmed: true })],
    ["false_claim", failing(undefined, { outcome: "wrong" })],
    ["sandbox_broke", failing("sandbox_failed", { outcome: "error" })],
    ["done_unclaimed", failing("no_effect", { verified: true })],
    ["commit_unknown", failing("commit_unknown", { status: "uncertain" })],
    ["model_failed", failing("model_unavailable", { troubles: ["interruption"] })],
    ["stalled", failing("target_missing", { troubles: ["unresponsive"] })],
    ["interrupted", failing("threw", { category: "transition" })],
    ["lost_place", failing("threw", { category: "action", profile: "state_reset_home" })],
    ["setting_changed", failing("target_missing", { category: "state" })],
    ["drift", failing("target_missing")],
    ["looping", failing("doer_stuck")],
    ["other", failing("origin_blocked")],
    [null, failing("unsupported", { outcome: "excluded" })],
  ])("finds the reason %s", (reason, run) => {
    expect(analyze([clean, run]).runs.map((each) => each.reason)).toEqual([null, reason]);
  });

  it("blames a profile only if the same run is right when clean", () => {
    const popUp = (seed) => failing("threw", { category: "transition", seed });
    const { runs, tasks } = analyze([
      clean,
      { ...failing("threw"), profile: "clean", category: "clean", seed: 1 },
      ...[0, 1, 2].map(popUp),
    ]);
    expect(runs.slice(2).map(({ reason, perturbationSpecific }) => [reason, perturbationSpecific])).toEqual([
      ["interrupted", true],
      ["gave_up", false],
      ["gave_up", null],
    ]);
    expect(tasks).toMatchObject([{ pattern: "different_reasons", perturbationSpecific: 1, intrinsic: 2 }]);
  });

  it("is written as JSON, Markdown and one page, in which the app's text stays text", async () => {
    const [folder, text] = [newFolder(), '<img src="x"> | [a](b)\n# c'];
    const arms = { cheat, [text]: () => Promise.reject(new Error(text)) };
    await runBatch({ folder, sandbox: () => shopSandbox(), arms, profiles: ["clean", "ui_theme_dark"] });
    const read = (name) => textOf(folder, "analysis", name);
    expect(JSON.parse(read("runs.json"))[4]).toMatchObject({ reason: "gave_up" });
    expect(JSON.parse(read("tasks.json"))[2]).toMatchObject({ pattern: "same_reason", excluded: 1 });
    expect(read("report.md")).toContain(
      String.raw`| \<img src="x"\> \| \[a\](b) # c | cheat | −100.0 (−100.0 to −100.0) | −100.0 (−100.0 to −100.0) | 0 | 2 | 0 | 0.500 | 4 unsupported |`,
    );
    expect(read("report.html")).toContain("&lt;img src=&quot;x&quot;&gt;");
    expect(read("report.html")).toContain("<svg");
    expect(read("report.html")).not.toMatch(/<img|<script|<link|https?:/);
  });
});
