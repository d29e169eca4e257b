// The expected values are SciPy 1.18.1's, by the calls named beside them, or are worked by hand.
import { describe, expect, it } from "vitest";
import { bootstrap, compare, signTest } from "../../src/eval/index.js";
import { quantile } from "../../src/eval/statistics/bootstrap.js";

const range = (length) => [...Array(length).keys()];

describe("signTest", () => {
  // binomtest(wins, wins + losses).pvalue
  it.each([
    [8, 2, 0.109375],
    [0, 5, 0.0625],
    [1, 12, 0.00341796875],
    [3, 4, 1],
    [40, 60, 0.05688793364098089],
    [131, 325, 4.279050647272632e-20],
    [1100, 1000, 0.03072070786424249],
  ])("agrees with SciPy on %i against %i", (wins, losses, p) => {
    expect(signTest(wins, losses) / p).toBeCloseTo(1, 10);
  });

  it("finds nothing in no data, and refuses what is no count", () => {
    expect(signTest(0, 0)).toBe(1);
    expect(() => signTest(1.5, -1)).toThrow("Invalid counts");
  });
});

// bootstrap(…, method="percentile", n_resamples=400000). Two generators agree only to within their sampling error.
describe("bootstrap", () => {
  const plain = range(60).map((i) => ({ value: ((i * i) % 17) / 17 - (i % 5) / 10 }));
  const near = (mean, low, high) => ({
    mean: expect.closeTo(mean, 12),
    low: expect.closeTo(low, 2),
    high: expect.closeTo(high, 2),
  });

  it("agrees with SciPy on a mean", () => {
    expect(bootstrap(plain)).toMatchObject(near(0.26666666666666666, 0.180784, 0.353627));
  });

  // Each stratum's clusters are one sample, and the statistic is their total over their size.
  it("agrees with SciPy on uneven clusters within strata", () => {
    const observations = range(30).flatMap((c) =>
      range(1 + (c % 4)).map((m) => ({
        value: ((c * 7) % 11) / 11 + (c % 3) + m / 10,
        cluster: `c${c}`,
        stratum: `s${c % 3}`,
      })),
    );
    expect(bootstrap(observations)).toMatchObject({ ...near(1.5542963885429637, 1.396493, 1.712869), clusters: 30 });
  });

  it("draws a cluster whole, and never across strata", () => {
    const halves = (key) => range(40).map((i) => ({ value: i % 2, [key]: `${i % 2}` }));
    expect(bootstrap(halves("cluster"))).toMatchObject({ low: 0, high: 1 });
    expect(bootstrap(halves("stratum"))).toMatchObject({ low: 0.5, high: 0.5 });
  });

  it("is fixed by its seed, with 10,000 replicates", () => {
    expect(bootstrap(plain)).toEqual(bootstrap(plain, { seed: 0, replicates: 10_000 }));
    expect(bootstrap(plain)).not.toEqual(bootstrap(plain, { seed: 1 }));
  });

  it("takes quantiles as NumPy does, and refuses what has no mean", () => {
    expect([0.025, 0.5, 0.975].map((share) => quantile([1, 2, 4, 8, 16], share))).toEqual([
      1.1,
      4,
      expect.closeTo(15.2, 12),
    ]);
    expect(() => bootstrap([])).toThrow("Invalid observations");
    expect(() => bootstrap([{ value: NaN }])).toThrow("Invalid observations");
  });
});

describe("compare", () => {
  const OUTCOMES = { R: "right", f: "failed", w: "wrong", e: "error", x: "excluded" };
  const runsOf = (arm, tasks) =>
    tasks.flatMap((letters, task) =>
      [...letters].map((letter, seed) => ({ arm, task: `t${task}`, seed, outcome: OUTCOMES[letter] })),
    );
  // A win, a win, a loss, a tie, a tie that is split once its exclusion is out, and a task with no pair.
  const runs = [
    ...runsOf("a", ["RRR", "RRf", "Rew", "RRR", "Rfx", "RR"]),
    ...runsOf("b", ["ffR", "fff", "RRR", "RfR", "ffR"]),
  ];

  it("counts as by hand", () => {
    expect(compare(runs, "a", "b")).toMatchObject({
      ...{ tasks: 5, pairs: 14, wins: 2, losses: 1, ties: 2, split: 1, p: 1 },
      majority: { arm: 3 / 5, baseline: 2 / 5, difference: { mean: 1 / 5, clusters: 5 } },
      pooled: { arm: 10 / 14, baseline: 6 / 14, difference: { mean: 4 / 14, clusters: 5 } },
      exclusions: { excluded: 2, unpaired: 2 },
    });
  });

  it("does not depend on the order of the runs, and makes nothing of no pairs", () => {
    expect(compare(runs.toReversed(), "a", "b")).toEqual(compare(runs, "a", "b"));
    expect(compare(runs, "a", "c")).toMatchObject({ pairs: 0, majority: null, pooled: null, p: 1 });
  });
});
