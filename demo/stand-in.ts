// A scripted stand-in for a computer-use model. Like one, it looks at the screen, takes one action, and looks again,
// so it can begin at the start or take over halfway. Each look counts as a model call.
import type { Action, Doer, ScreenElement } from "preact-sdk";

export const standIn: Doer = {
  async run(session) {
    const [, title = "", text = ""] = /called "(.*)" that says "(.*)"/.exec(session.goal) ?? [];
    while (!session.signal.aborted) {
      const { elements } = await session.observe();
      session.report({ modelCalls: 1 });
      const action = nextAction(elements, title, text);
      if (!action) return;
      await session.act(action);
    }
  },
};

function nextAction(elements: ScreenElement[], title: string, text: string): Action | undefined {
  const find = (role: string, name: RegExp): ScreenElement | undefined =>
    elements.find((element) => element.role === role && name.test(element.name));
  const press = (label: RegExp): Action => {
    const button = find("button", label);
    if (!button) throw new Error(`there is no button like ${label}`);
    return { type: "click", at: { ref: button.ref } };
  };

  if (elements.some(({ role, name }) => role === "heading" && name === title)) return undefined;
  const [titleField, textField] = [find("textbox", /^$/), find("textbox", /text for this tiddler/)];
  if (!titleField || !textField) return press(/^new tiddler$/);
  if (titleField.value !== title) return { type: "fill", at: { ref: titleField.ref }, text: title };
  if (textField.value !== text) return { type: "fill", at: { ref: textField.ref }, text };
  return press(/^(confirm|save|publish)\b/i);
}
