// Judging conditions against a screen.
import type { Values } from "../params.js";
import type { ScreenElement } from "../screen.js";
import type { Condition, Fact, Target } from "../skill.js";
import { essence, fill, matcher } from "../template.js";
import { locate } from "./locate.js";
import { isPassword } from "./roles.js";
import { hash, type Signs } from "./signs.js";
import type { Tree } from "./tree.js";

/** All that a condition is judged against. */
export interface Scene {
  tree: Tree;
  signs: Signs;
  values: Values;
  /** The target of the step that the conditions belong to. */
  own?: Target;
}

/** How often a fact is true, and a hash of what makes it so. */
type Measure = [count: number, content: number];

/** The screen as it was just before an action. */
export interface Baseline {
  measures: Measure[];
  signs: Signs;
}

export interface Effect {
  /** Every condition holds. */
  holds: boolean;
  /** Something holds that did not hold before. Without this the action has proved nothing. */
  isNew: boolean;
}

export function holds(condition: Condition, scene: Scene): boolean {
  return factsOf(condition).some((fact) => (measure(fact, scene)[0] === 0) === (fact.is === "gone"));
}

export function baselineFor(conditions: Condition[], scene: Scene): Baseline {
  return { measures: conditions.flatMap(factsOf).map((fact) => measure(fact, scene)), signs: scene.signs };
}

export function effectOf(conditions: Condition[], baseline: Baseline, scene: Scene): Effect {
  let index = 0;
  const judged = conditions.map((condition) =>
    factsOf(condition).map((fact) => compare(fact, baseline.measures[index++] ?? [0, 0], measure(fact, scene))),
  );
  return {
    holds: judged.every((facts) => facts.some((fact) => fact.holds)),
    isNew: judged.flat().some((fact) => fact.isNew),
  };
}

export function factsOf(condition: Condition): Fact[] {
  return condition.is === "any" ? condition.of : [condition];
}

/** A location without its origin or query, so that a skill works wherever its app is served. */
export function pathOf(location: string): string {
  return location.replace(/^[a-z][\w+.-]*:\/\/[^/?#]*/i, "").replace(/\?[^#]*/g, "");
}

function compare(fact: Fact, [countThen, contentThen]: Measure, [count, content]: Measure): Effect {
  if (fact.is === "gone") return { holds: count === 0 || count < countThen, isNew: count < countThen };
  const isNew = count > countThen || (count > 0 && count === countThen && content !== contentThen);
  return { holds: fact.is === "changed" ? isNew : count > 0, isNew };
}

function measure(fact: Fact, { tree, signs, values, own }: Scene): Measure {
  switch (fact.is) {
    case "shown":
    case "gone": {
      const found = locate(tree, fact.target, values);
      return [
        found.length,
        hash(
          found
            .map(({ name }) => name)
            .sort()
            .join("\n"),
        ),
      ];
    }
    case "set": {
      const target = fact.target ?? own;
      const [element, ...others] = target ? locate(tree, target, values) : [];
      return [Number(element !== undefined && others.length === 0 && isSet(fact, element, values)), 0];
    }
    case "at": {
      const path = pathOf(tree.screen.location);
      return [Number(matcher(fact.path, values)(path)), hash(path)];
    }
    case "changed":
      return [1, signs.content];
  }
}

export function isSet(fact: Extract<Fact, { is: "set" }>, element: ScreenElement, values: Values): boolean {
  if (fact.checked !== undefined) return element.checked === fact.checked;
  if (fact.selected !== undefined) return element.selected === fact.selected;
  const wanted = fill(fact.value ?? "", values);
  const shown = element.value ?? "";
  // A password field shows only its length.
  if (isPassword(element)) return shown.length === wanted.length;
  return fact.reformatted ? isReformatting(shown, wanted) : matcher(fact.value ?? "", values)(shown);
}

/** Only letters and digits count, but a field that drops an amount's sign or decimal point has changed it. */
function isReformatting(shown: string, typed: string): boolean {
  const [, sign, decimals] = /^([-−]?)\p{Sc}?[\d, ]+(?:[.,](\d\d?))?$/u.exec(typed.replace(/,(?=\d\d?$)/, ".")) ?? [];
  const keepsSign = !sign || /[-−(]/.test(shown);
  const keepsPoint = !decimals || /[.,](\d+)\D*$/.exec(shown)?.[1] === decimals;
  return essence(shown) === essence(typed) && keepsSign && keepsPoint;
}
