// Steps and their checks as statements of a test.
import { factsOf } from "../../../core/locate/conditions.js";
import { TEXT_FIELDS } from "../../../core/locate/roles.js";
import type { Values } from "../../../core/params.js";
import { ruledSlotsIn, withRules } from "../../../core/rules.js";
import type { Check, Condition, ControlStep, Fact, PlainStep, Step, Target } from "../../../core/skill.js";
import { isControl, targetOf } from "../../../core/step.js";
import { fill } from "../../../core/template.js";
import { httpCheck, outputCheck } from "./checks.js";
import { Locators } from "./locators.js";
import { block, quote, Texts, unexportable } from "./texts.js";

export class StepWriter {
  readonly texts = new Texts();
  readonly locators = new Locators(this.texts);
  readonly #lists: Record<string, string[]>;

  constructor(lists: Record<string, string[]>) {
    this.#lists = lists;
  }

  /** `rest` is what follows these steps. */
  write(steps: Step[], values: Values, rest: Step[] = []): string[] {
    return steps.flatMap((step, index) => {
      // "Tomorrow" must not become one fixed day.
      const ruled = isControl(step) ? [] : ruledSlotsIn(step).filter((slot) => !slot.startsWith("@"));
      this.texts.values = withRules(values, ruled);
      if (isControl(step)) return this.#control(step, values, [...steps.slice(index + 1), ...rest]);
      const title = quote(fill(step.intent, this.texts.values));
      return block(`await test.step(${title}, async () => {`, this.#plain(step), "});");
    });
  }

  /** A skill's stored check. */
  verify(check: Check, values: Values): string[] {
    this.texts.values = withRules(values, ruledSlotsIn(check));
    switch (check.is) {
      case "all":
        return check.of.flatMap((part) => this.verify(part, values));
      case "http":
        return [httpCheck(check, this.texts)];
      case "output":
        return [outputCheck(check, this.texts)];
      case "any":
      case "not":
      case "file":
        throw unexportable(`its check has a part of the kind "${check.is}"`);
      default:
        return this.#check(check, undefined);
    }
  }

  #control(step: ControlStep, values: Values, rest: Step[]): string[] {
    switch (step.type) {
      case "signIn":
      case "branch": {
        const cases = step.type === "branch" ? step.cases : [{ steps: step.steps }, { steps: [] }];
        const signs = cases.map(({ when, steps }) => {
          const [first] = [...steps, ...rest];
          const target = first && targetOf(first);
          if (when || !target) throw unexportable("it chooses a way by more than the control that is offered");
          this.texts.values = withRules(values, ruledSlotsIn(target));
          return this.locators.of(target);
        });
        const ways = cases.map(({ steps }, index) => {
          const body = steps.length > 0 ? this.write(steps, values, rest) : ["// Go straight on."];
          return block(`if (await ${signs[index]}.isVisible()) {`, body);
        });
        return [`${anyShown(signs)}\n${ways.join(" else ")}`];
      }
      case "forEach": {
        const items = Object.hasOwn(this.#lists, step.list) ? this.#lists[step.list] : undefined;
        if (!items || step.columns) throw unexportable(`it goes through {${step.list}}, which it reads on each run`);
        return items.flatMap((item) => this.write(step.steps, { ...values, [step.list]: item }));
      }
      case "call":
        throw unexportable(`it calls the skill ${step.skill}`);
    }
  }

  #plain(step: PlainStep): string[] {
    const { before = [], after = [], writes = [] } = step;
    const own = targetOf(step);
    const sent = writes.map((_, index) => `sent${index > 0 ? index + 1 : ""}`);
    const listening = writes.map(({ method, path }, index) => {
      const isThere = `${this.texts.pattern(path)}.test(decodeURI(new URL(response.url()).pathname))`;
      const isIt = `(response) => response.request().method() === ${quote(method)} && ${isThere},`;
      return block(`const ${sent[index]} = page.waitForResponse(`, [isIt], ");");
    });
    return [
      ...before.flatMap((condition) => this.#check(condition, own)),
      ...listening,
      ...[this.#action(step)].flat(),
      ...sent.map((name) => `expect((await ${name}).status()).toBeLessThan(400);`),
      ...after.flatMap((condition) => this.#check(condition, own)),
    ];
  }

  #action(step: PlainStep): string | string[] {
    const at = (target: Target): string => this.locators.of(target);
    const text = (template: string): string => this.texts.string(template);
    const output = (name: string): string => {
      this.texts.variables.set(name, `outputs[${quote(name)}]`);
      return `outputs[${quote(name)}]`;
    };
    switch (step.type) {
      case "click": {
        const { button, count: clickCount, modifiers, holdMs: delay } = step;
        const options = JSON.stringify({ button, clickCount, modifiers, delay });
        return `await ${at(step.target)}.click(${options === "{}" ? "" : options});`;
      }
      case "fill":
      case "type": {
        const field = step.target ? at(step.target) : 'page.locator(":focus")';
        if (this.texts.hasSecret(step.text)) return enterUnlisted(field, text(step.text), step.type === "fill");
        const typing = step.target ? `${field}.pressSequentially` : "page.keyboard.type";
        return `await ${step.type === "fill" ? `${field}.fill` : typing}(${text(step.text)});`;
      }
      case "key":
        return `await ${step.target ? at(step.target) : "page.keyboard"}.press(${quote(step.keys)});`;
      case "select":
        return `await ${at(step.target)}.selectOption({ label: ${text(step.option)} });`;
      case "check":
        return `await ${at(step.target)}.${step.checked ? "check" : "uncheck"}();`;
      case "hover":
        return `await ${at(step.target)}.hover();`;
      case "drag":
        if (step.spot) throw unexportable("it drags to a spot inside an element");
        return `await ${at(step.target)}.dragTo(${at(step.to)});`;
      case "upload":
        return [
          'const chooser = page.waitForEvent("filechooser");',
          `await ${at(step.target)}.click();`,
          `await (await chooser).setFiles([${step.files.map(text).join(", ")}]);`,
        ];
      case "download":
        return [
          'const download = page.waitForEvent("download");',
          `await ${at(step.target)}.click();`,
          `${output(step.as)} = await (await download).path();`,
        ];
      case "read": {
        if (step.kind) throw unexportable(`it reads a ${step.kind}`);
        const reading = `${at(step.target)}.${TEXT_FIELDS.has(step.target.role) ? "inputValue" : "innerText"}()`;
        return `${output(step.as)} = (await ${reading}).trim();`;
      }
      case "open":
        return `await page.goto(${step.address ? `new URL(${text(step.address)}, start).href` : "start"});`;
      case "back":
        return "await page.goBack();";
      case "ask":
      case "switch":
      case "tool":
        throw unexportable(`the step "${step.intent}" needs more than a page`);
    }
  }

  /** Of several signs, any one of which will do, those that are elements. Failing that, the first. */
  #check(condition: Condition, own: Target | undefined): string[] {
    const facts = factsOf(condition);
    const shown = facts.flatMap((fact) => (fact.is === "shown" ? this.locators.of(fact.target) : []));
    return shown.length > 0 ? [anyShown(shown)] : this.#fact(facts[0] as Fact, own);
  }

  #fact(fact: Fact, own: Target | undefined): string[] {
    if (fact.is === "gone") return [`await expect(${this.locators.of(fact.target)}).toBeHidden();`];
    if (fact.is === "at") {
      return [`await expect(page).toHaveURL((url) => ${this.texts.pattern(fact.path)}.test(url.pathname + url.hash));`];
    }
    const target = fact.is === "set" && (fact.target ?? own);
    if (!target || fact.reformatted) return [];
    const subject = this.locators.of(target);
    if (fact.checked !== undefined) return [`await expect(${subject})${fact.checked ? "" : ".not"}.toBeChecked();`];
    if (fact.selected !== undefined)
      return [`await expect(${subject}).toHaveAttribute("aria-selected", "${fact.selected}");`];
    const value = this.texts.matching(fact.value ?? "");
    // A failure would print the secret.
    if (this.texts.hasSecret(fact.value ?? "")) return [];
    if (target.role !== "combobox") return [`await expect(${subject}).toHaveValue(${value});`];
    const shown = "(field: HTMLSelectElement) => field.selectedOptions?.[0]?.label ?? field.value";
    return [
      `await expect\n  .poll(() => ${subject}.evaluate(${shown}))\n  .${value[0] === "/" ? "toMatch" : "toBe"}(${value});`,
    ];
  }
}

/** Playwright's reports quote what its own calls type. */
function enterUnlisted(field: string, text: string, replaces: boolean): string[] {
  return [
    `await ${field}.${replaces ? "clear" : "focus"}();`,
    `await ${field}.evaluate((field, text) => field.ownerDocument.execCommand("insertText", false, text), ${text});`,
  ];
}

function anyShown([first, ...others]: string[]): string {
  if (others.length === 0) return `await expect(${first}.first()).toBeVisible();`;
  const any = [first, ...others.map((other) => `  .or(${other})`), "  .first(),"].join("\n");
  return block("await expect(", [any], ").toBeVisible();");
}
