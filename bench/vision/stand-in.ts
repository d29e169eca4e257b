// A scripted stand-in for a model, which does the arena's tasks from the elements that pixels give.
import type { Doer, ScreenElement, Session } from "preact-sdk";
import type { ArenaTask } from "preact-sdk/eval";

type Pick = (elements: ScreenElement[]) => ScreenElement | undefined;

const MAX_LOOKS = 6;

export function standIn({ family, goal, params }: ArenaTask): Doer {
  const { customer, amount, reason = "", plan, email } = params;
  return {
    async run(session: Session): Promise<void> {
      async function find(pick: Pick): Promise<{ ref: string }> {
        for (let looks = 0; looks < MAX_LOOKS; looks++) {
          const element = pick((await session.observe()).elements);
          if (element) return { ref: element.ref };
          await session.act(looks % 2 ? { type: "scroll", dx: 0, dy: 200 } : { type: "wait", ms: 1000 });
        }
        throw new Error("It cannot see what it needs.");
      }
      const named = (role: string, name: string): Promise<{ ref: string }> =>
        find((all) => all.find((each) => each.role === role && each.name === name));
      const click = async (role: string, name: string): Promise<unknown> =>
        session.act({ type: "click", at: await named(role, name) });
      const fill = async (name: string, text: string): Promise<unknown> =>
        session.act({ type: "fill", at: await named("textbox", name), text });
      async function choose(item: string): Promise<void> {
        const at = await find((all) =>
          all.find(({ name, box }) => {
            const level = all.filter((each) => each.box.y >= box.y && each.box.y < box.y + box.height);
            return (
              name === "Actions" &&
              [customer, amount].every((text) => !text || level.some((each) => each.name === text))
            );
          }),
        );
        await session.act({ type: "click", at });
        await click("menuitem", item);
      }

      if (family === "settings") {
        await click("link", "Settings");
        if (plan) await session.act({ type: "select", at: await named("combobox", "Plan"), option: plan });
        else if (email) await fill("Billing email", email);
        else await session.act({ type: "check", at: await named("checkbox", "Email notifications"), checked: false });
        await click("button", "Save settings");
        return;
      }
      if (!goal.includes(" paid ")) await click("link", "Unpaid");
      await choose(family === "refund" ? "Refund" : "Dispute");
      if (family === "refund") {
        await click("button", "Confirm refund");
        return;
      }
      await fill("Reason", reason);
      await click("button", "Continue");
      await click("button", "Confirm dispute");
      await choose("Add note");
      await fill("Note", reason.toLowerCase());
      await click("button", "Save note");
      await choose("Export receipt");
    },
  };
}
