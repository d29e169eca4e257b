// A menu's command by its key: one press in place of two clicks. It is only a proposal, for the gate to prove.
import type { Recording } from "../compiler.js";
import type { Step, Target } from "../skill.js";

/** Nothing if no menu item that the doer clicked has a key. */
export function withShortcutKeys(steps: Step[], recordings: Recording[]): Step[] | undefined {
  const clicked = recordings
    .flatMap(({ moments }) => moments)
    .flatMap(({ before, ref }) => before.elements.filter((element) => element.ref === ref));
  const keysByName = new Map(clicked.map(({ name, attributes }) => [name, attributes?.keyshortcuts]));

  const shorter: Step[] = [];
  for (const step of steps) {
    const opener = shorter.at(-1);
    const name = menuItemOf(step)?.name;
    const keys = name && keysByName.get(name);
    if (keys && opener && menuItemOf(opener) && !opener.commit && !menuItemOf(shorter.at(-2))) {
      const { commit, writes } = step;
      // No menu opens now, so its closing is no sign that the command was carried out.
      const effects = step.after?.filter((each) => each.is !== "gone" || !each.target.role.startsWith("menu"));
      const after = effects?.length === 0 ? [{ is: "changed" } as const] : effects;
      const before = [...(opener.before ?? []), ...(step.before ?? [])];
      shorter.splice(-1, 1, {
        type: "key",
        intent: `Press ${keys} for "${name}"`,
        keys,
        before,
        after,
        commit,
        writes,
      });
    } else shorter.push(step);
  }
  return shorter.length < steps.length ? shorter : undefined;
}

/** One that belongs to a record is left alone, since a key cannot say which record it means. */
function menuItemOf(step: Step | undefined): Target | undefined {
  return step?.type === "click" && step.target.role === "menuitem" && !step.target.record ? step.target : undefined;
}
