// Targets as Playwright locators. Those are strict, so a test stops where several elements fit, as a replay does.
import { SEPARATOR } from "../../../core/locate/records.js";
import { CELLS, DIALOGS, MESSAGES, RECORDS, TEXT_FIELDS } from "../../../core/locate/roles.js";
import type { Container, RecordIdentity, Target } from "../../../core/skill.js";
import { fill, literal, slotsOf } from "../../../core/template.js";
import { hasWildcard, quote, type Texts, unexportable } from "./texts.js";

const PADDING = String.raw`\s*`;
const MAX_NAME_WORDS = 4;
const NEXT = "xpath=following::*[1]";
/** In a record, `{*}` is one piece of data, or "Acme, Inc., Leeds" would pass for Acme's "{name}, {*}". */
const ONE_PIECE = `(?:(?!${SEPARATOR.source}).)*`;
const NEXT_FIELD = "xpath=following::*[self::input or self::select or self::textarea][1]";
/** The fields that `fieldOf` gives where a text has no column header. */
const PLACE = /^(\w+) (\d+) of \d+$/;
const CLASSES = /^\.[\w-]/;

/** A cell counts only if its row has as many cells on each side as the header has. */
const CELL_UNDER = `/** The cell of a row that is under this column header. */
const cellUnder = (name: string) => {
  const table = 'ancestor::*[self::table or @role="table" or @role="grid" or @role="treegrid"][1]';
  const isNamed = \`normalize-space()="\${name}" or .//text()[normalize-space()="\${name}"] or @aria-label="\${name}"\`;
  const header = \`\${table}//*[self::th or @role="columnheader"][\${isNamed}]\`;
  const isLevel = (side: string) => \`[count(\${side}-sibling::*) = count(\${header}/\${side}-sibling::*)]\`;
  return page.locator(\`xpath=./*[\${header}]\${isLevel("preceding")}\${isLevel("following")}\`);
};`;

export class Locators {
  readonly #texts: Texts;
  /** The rows and dialogs that several steps share, by their code. */
  readonly #names = new Map<string, string>();
  #hasColumns = false;

  constructor(texts: Texts) {
    this.#texts = texts;
  }

  get declarations(): string[] {
    const named = [...this.#names].map(([code, name]) => `const ${name} = ${code};`);
    return this.#hasColumns ? [CELL_UNDER, ...named] : named;
  }

  of(target: Target): string {
    const { role, name, label, within, record, attributes = {}, crop } = target;
    if (crop) throw unexportable("it knows an icon by its pixels");
    if (DIALOGS.has(role) && name && !within && !record) return this.#container({ role, name });
    const place = within ? this.#container(within) : "page";
    const scope = record ? this.#record(place, record) : place;
    const filters = Object.entries(attributes).map(([key, text]) => `.and(page.locator(${this.#css(key, text)}))`);
    if (record?.role === role && name === undefined) return scope + filters.join("");
    const own = label === undefined ? this.#byRole(scope, role, name) : this.#byLabel(scope, label, target);
    return own + filters.join("");
  }

  #byRole(scope: string, role: string, name: string | undefined): string {
    if (role === "text" || role === "generic") return name ? this.#byText(scope, name) : `${scope}.locator("*")`;
    const any = `${scope}.getByRole(${quote(role)})`;
    if (!name) return any;
    // To Playwright, these have no name.
    if (MESSAGES.has(role) || RECORDS.has(role)) return `${any}.filter({ has: ${this.#byText("page", name)} })`;
    const exact = hasWildcard(name) ? "" : ", exact: true";
    return `${scope}.getByRole(${quote(role)}, { name: ${this.#texts.matching(name)}${exact} })`;
  }

  #byText(scope: string, text: string): string {
    return `${scope}.getByText(${this.#texts.matching(text, PADDING)}${hasWildcard(text) ? "" : ", { exact: true }"})`;
  }

  #byLabel(scope: string, label: string, { role, name, record }: Target): string {
    if (record || name || !(TEXT_FIELDS.has(role) || role === "text")) {
      throw unexportable(`it finds a ${role} by the column or text "${label}", which Playwright's locators cannot`);
    }
    return `${this.#byText(scope, label)}.locator(${quote(role === "text" ? NEXT : NEXT_FIELD)})`;
  }

  #container({ role, name }: Container): string {
    const any = this.#byRole("page", role, undefined);
    if (!name) return any;
    const named = this.#byRole("page", role, name);
    if (!DIALOGS.has(role)) return this.#declare(`${name} ${role}`, named);
    // A dialog without a name goes by its heading.
    return this.#declare(
      `${name} dialog`,
      `${named}\n  .or(${any}.filter({ has: ${this.#byRole("page", "heading", name)} }))`,
    );
  }

  #record(place: string, { role, depth, has }: RecordIdentity): string {
    if (depth) throw unexportable("it picks a card that has no role, which Playwright's locators cannot do safely");
    const filters = has.map((key) => {
      const { text, anyCase } = key;
      const field = this.#field(key);
      const shown =
        anyCase || hasWildcard(text)
          ? `${field}.getByText(${this.#texts.pattern(text, PADDING, ONE_PIECE)}${anyCase ? "i" : ""})`
          : this.#byText(field, text);
      return `\n  .filter({ has: ${shown} })`;
    });
    const code = this.#byRole(place, role, undefined) + filters.join("");
    const fixed = has.flatMap(({ text }) => (slotsOf(text).length > 0 ? [] : text));
    return this.#declare(`${fixed.join(" ")} ${role}`, code);
  }

  /** The part of a record in which a text must be, so that a customer's name is not found as a reseller's. */
  #field({ field, among }: RecordIdentity["has"][number]): string {
    if (field === undefined) return "page";
    if (field === "heading") return this.#byRole("page", field, undefined);
    if (field.endsWith(":")) return `${this.#byText("page", literal(field))}.locator(${quote(NEXT)})`;
    if (CLASSES.test(field)) return `page.locator(${this.#css("class", literal(field.slice(1)))})`;
    const [, role, place] = PLACE.exec(field) ?? [];
    if (role === undefined && !field.includes('"')) {
      this.#hasColumns = true;
      return `cellUnder(${quote(field)})`;
    }
    if (role !== undefined && CELLS.has(role)) return `page.locator(${quote(`xpath=./*[${Number(place)}]`)})`;
    // With no other text like it in the record, there is nothing to take it for.
    if (!among) return "page";
    throw unexportable(`it tells a record's texts apart by "${field}", which Playwright's locators cannot`);
  }

  #css(key: string, template: string): string {
    const escaped = (text: string): string =>
      text.replace(/[^\w-]/gu, (mark) => `\\${mark.codePointAt(0)?.toString(16)} `);
    const value = fill(template, this.#texts.values);
    if (key !== "class") return quote(`[${escaped(key)}="${value.replace(/["\\\n]/g, escaped)}"]`);
    return quote(
      value
        .split(/\s+/)
        .map((name) => `.${escaped(name)}`)
        .join(""),
    );
  }

  /** One that depends on what a step reads cannot be declared ahead of the steps. */
  #declare(about: string, code: string): string {
    if (code.includes("outputs[")) return code;
    // The prefix keeps it clear of keywords, and of the test's other names.
    const words =
      about
        .toLowerCase()
        .match(/[a-z]+/g)
        ?.slice(-MAX_NAME_WORDS) ?? [];
    const stem = `the${words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("")}`;
    const twins = [...this.#names.values()].filter((name) => name.replace(/\d+$/, "") === stem).length;
    return this.#names.getOrInsert(code, twins > 0 ? `${stem}${twins + 1}` : stem);
  }
}
