import type { Json } from "../../core/params.js";
import { isOneSlot } from "../../core/template.js";
import type { VerifiedRun } from "../../core/verifier.js";
import { fillSlots } from "./slots.js";

type Test = (found: unknown) => boolean;

/** A test for JSON that has at least what the pattern has. Every slot is filled now, so a missing value always throws. */
export function subsetTest(pattern: Json, run: VerifiedRun): Test {
  if (typeof pattern === "string") return textTest(pattern, run);
  if (typeof pattern !== "object" || pattern === null) return (found) => found === pattern;
  if (Array.isArray(pattern)) {
    const tests = pattern.map((item) => subsetTest(item, run));
    // Read as a subset, an empty list would match every list.
    return (found) => Array.isArray(found) && (tests.length === 0 ? found.length === 0 : hasOneEach(tests, found));
  }
  const fields = Object.entries(pattern).map(([key, value]) => ({ key, test: subsetTest(value, run) }));
  return (found) => isObject(found) && fields.every(({ key, test }) => Object.hasOwn(found, key) && test(found[key]));
}

/** Slots hold text, so a string that is one slot and no more also matches the number or boolean that it spells. */
function textTest(template: string, run: VerifiedRun): Test {
  const text = fillSlots(template, run);
  const takesAnyType = isOneSlot(template);
  return (found) => found === text || (takesAnyType && typeof found !== "object" && String(found) === text);
}

/** Whether each test can have an item of its own. A test gives its item up if it can take another. */
function hasOneEach(tests: Test[], items: unknown[]): boolean {
  const owners = new Map<number, Test>();
  function seat(test: Test, tried: Set<number>): boolean {
    return items.some((item, index) => {
      if (tried.has(index) || !test(item)) return false;
      tried.add(index);
      const owner = owners.get(index);
      if (owner && !seat(owner, tried)) return false;
      owners.set(index, test);
      return true;
    });
  }
  return tests.every((test) => seat(test, new Set()));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
