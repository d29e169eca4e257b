// Steps, targets and conditions in words.
import type { Condition, Step, Target } from "../skill.js";

type Bare<T> = T extends unknown ? Omit<T, "intent"> : never;

/** A step before it has been put into words. */
export type BareStep = Bare<Step>;

export function intentOf(step: BareStep): string {
  switch (step.type) {
    case "click":
      return `Click ${describeTarget(step.target)}`;
    case "fill":
      return `Fill ${describeTarget(step.target)} with "${step.text}"`;
    case "type":
      return `Type "${step.text}"`;
    case "key":
      return `Press ${step.keys}${step.target ? ` in ${describeTarget(step.target)}` : ""}`;
    case "select":
      return `Select "${step.option}" in ${describeTarget(step.target)}`;
    case "check":
      return `${step.checked ? "Tick" : "Untick"} ${describeTarget(step.target)}`;
    case "hover":
      return `Point at ${describeTarget(step.target)}`;
    case "drag":
      return `Drag ${describeTarget(step.target)} to ${describeTarget(step.to)}`;
    case "upload":
      return `Upload ${step.files.join(", ")} with ${describeTarget(step.target)}`;
    case "download":
      return `Download ${step.as} with ${describeTarget(step.target)}`;
    case "read":
      return `Read ${describeTarget(step.target)} as ${step.as}`;
    case "open":
      return `Open ${step.address ?? "the start"}`;
    case "back":
      return "Go back";
    case "switch":
      return `Switch to ${step.surface}`;
    case "tool":
      return `Call the tool ${step.name}`;
    case "signIn":
      return "Sign in, if the app asks for it";
    case "branch":
      return "Take the way that the screen offers";
    case "forEach":
      return `For each of {${step.list}}`;
    case "call":
      return `Run the skill ${step.skill}`;
    case "ask":
      return `Decide what to ${step.action} here`;
  }
}

export function describeTarget({ role, name, label, record, within }: Target): string {
  const title = name || label;
  const keys = record?.has.map(({ text }) => text).filter((text) => text !== name) ?? [];
  const owner = keys.length > 0 ? ` in the ${record?.depth ? "card" : record?.role} of "${keys.join('", "')}"` : "";
  const place = within?.name ? ` in the "${within.name}" ${within.role}` : "";
  return `the ${title ? `"${title}" ` : ""}${role}${owner}${place}`;
}

export function describeCondition(condition: Condition): string {
  switch (condition.is) {
    case "shown":
      return `${describeTarget(condition.target)} is shown`;
    case "gone":
      return `${describeTarget(condition.target)} is gone`;
    case "set": {
      const subject = condition.target ? describeTarget(condition.target) : "it";
      if (condition.checked !== undefined) return `${subject} is ${condition.checked ? "ticked" : "unticked"}`;
      return condition.selected ? `${subject} is selected` : `${subject} holds "${condition.value}"`;
    }
    case "at":
      return `the location is ${condition.path}`;
    case "changed":
      return "the screen changes";
    case "any":
      return condition.of.map(describeCondition).join(", or ");
  }
}
