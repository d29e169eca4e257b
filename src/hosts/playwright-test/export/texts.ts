// A skill's templates as JavaScript. Text enters the code only here, and only as a literal.
import { PreactError } from "../../../core/errors.js";
import type { Values } from "../../../core/params.js";
import { escapeRegExp, isWildcard, type Part, parseTemplate, slotsOf } from "../../../core/template.js";

const NUMBER = String.raw`\d+([.,:/-]\d+)*`;

export function quote(text: string): string {
  // JSON leaves these two as they are, and they would end a line.
  const json = JSON.stringify(text).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
  return text.includes('"') && !/['\\]/.test(text) ? `'${json.slice(1, -1).replaceAll('\\"', '"')}'` : json;
}

export function block(head: string, body: string[], tail = "}"): string {
  return [head, ...body.map((statement) => statement.replace(/^(?=.)/gm, "  ")), tail].join("\n");
}

export function unexportable(what: string): PreactError {
  const advice = "Run it in a test with the agent fixture of preact-sdk/playwright-test instead.";
  return new PreactError("unsupported", `This skill cannot be written as a plain test: ${what}. ${advice}`);
}

export function hasWildcard(template: string): boolean {
  return parseTemplate(template).some((part) => "slot" in part && isWildcard(part.slot));
}

export class Texts {
  /** Written into the test as they are. */
  values: Values = {};
  /** The code for each slot that has its value only when the test runs: a secret, or what a step has read. */
  readonly variables = new Map<string, string>();
  readonly secrets = new Set<string>();

  hasSecret(template: string): boolean {
    return slotsOf(template).some((slot) => this.secrets.has(slot));
  }

  string(template: string): string {
    const pieces = this.#parts(template).map((part) => ("text" in part ? quote(part.text) : this.#variable(part.slot)));
    return pieces.join(" + ") || quote("");
  }

  /** A regular expression for the whole of a text. `anything` is what `{*}` stands for. */
  pattern(template: string, padding = "", anything = ".*"): string {
    const pieces = this.#parts(template).map((part) => {
      if ("text" in part) return escapeRegExp(part.text);
      if (isWildcard(part.slot)) return part.slot === "#" ? NUMBER : anything;
      throw unexportable(`it looks for {${part.slot}} inside a longer text`);
    });
    return String(new RegExp(`^${padding}${pieces.join("")}${padding}$`));
  }

  /** What Playwright compares a text with. Unlike a string, a pattern meets the white space around the text. */
  matching(template: string, padding = ""): string {
    return hasWildcard(template) ? this.pattern(template, padding) : this.string(template);
  }

  #parts(template: string): Part[] {
    const parts: Part[] = [];
    for (const part of parseTemplate(template)) {
      const text = "text" in part ? part.text : Object.hasOwn(this.values, part.slot) && this.values[part.slot];
      const last = parts.at(-1);
      if (typeof text !== "string") parts.push(part);
      else if (last && "text" in last) last.text += text;
      else parts.push({ text });
    }
    return parts;
  }

  #variable(slot: string): string {
    const code = this.variables.get(slot);
    if (code) return code;
    throw unexportable(`{${slot}} has to be worked out on each run`);
  }
}
