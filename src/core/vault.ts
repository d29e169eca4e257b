// A run's secrets: gives them up to be typed, and masks them in everything else.
import { hash, randomUUID } from "node:crypto";
import type { Action } from "./action.js";
import { appOf } from "./apps.js";
import { asPreactError, PreactError } from "./errors.js";
import { isPassword } from "./locate/roles.js";
import type { Json, Params, Values } from "./params.js";
import { withoutMisreadings, withoutShape } from "./pixel-secrets.js";
import type { Screen } from "./screen.js";
import { checkLength, fixedValueOf, isSecret, type Secret, secret } from "./secret.js";
import { asWholeWords, escapeRegExp } from "./template.js";

/** A shorter secret is masked only where it stands alone, since it is part of many words. */
const MIN_EMBEDDED_LENGTH = 4;
const HTML_ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

export class Vault {
  readonly #secrets = new Map<string, Secret>();
  /** Each value known so far, longest first, so that no tail of one survives the masking of another. */
  #known: { name: string; value: string }[] = [];
  #pattern?: RegExp;
  /** Without it, a letter's digest could be found by trying each letter. */
  #salt?: string;

  constructor(params: Params) {
    this.adopt(params);
  }

  get names(): string[] {
    return [...this.#secrets.keys()];
  }

  get secrets(): Params {
    return Object.fromEntries(this.#secrets);
  }

  adopt(params: Params): void {
    for (const [name, value] of Object.entries(params)) {
      if (!isSecret(value)) continue;
      this.#secrets.set(name, value);
      this.#learn(name, fixedValueOf(value));
    }
  }

  /** Makes a secret of something that was not given as one. */
  hide(name: string, value: string): void {
    this.adopt({ [name]: secret(value) });
  }

  /** The values of those names that are secrets, to be typed in `app`. `home` is the run's own app. */
  async reveal(names: string[], app: string, home: string): Promise<Values> {
    const values: Values = {};
    for (const name of new Set(names)) {
      const hidden = this.#secrets.get(name);
      if (!hidden) continue;
      if (!(hidden.origins?.map(appOf) ?? [home]).includes(app)) {
        const advice = `If it belongs there, pass secret(value, { origins: ["${app}"] }).`;
        throw new PreactError("secret_blocked", `The secret {${name}} was not given for ${app}. ${advice}`);
      }
      try {
        const value: unknown = await hidden.reveal();
        if (typeof value !== "string") throw new TypeError(`it gave ${typeof value}, and must give text.`);
        checkLength(value);
        values[name] = value;
      } catch (error) {
        throw asPreactError(error, "hook_failed", (cause) => `The function for the secret {${name}} threw: ${cause}`);
      }
      this.#learn(name, values[name]);
    }
    return values;
  }

  /** The action, with word to its executor if it types a secret. */
  flag(action: Action): Action {
    return "text" in action && this.mask(action.text) !== action.text ? { ...action, isSecret: true } : action;
  }

  mask(text: string): string {
    if (this.#known.length === 0) return text;
    this.#pattern ??= this.#makePattern();
    return text.replace(this.#pattern, (match, placeholder, ...groups) =>
      placeholder ? match : `{${this.#known[groups.findIndex((group) => group !== undefined)]?.name}}`,
    );
  }

  /** A copy of plain data with every string masked. */
  maskData<T>(data: T): T {
    if (typeof data === "string") return this.mask(data) as T;
    if (this.#known.length === 0 || typeof data !== "object" || data === null) return data;
    if (Array.isArray(data)) return data.map((each) => this.maskData(each)) as T;
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.maskData(value)])) as T;
  }

  /** A copy of a host's own JSON, in which a key or a number may be a secret too. */
  maskJson(data: Json): Json {
    if (typeof data === "number") return this.mask(String(data)) === String(data) ? data : this.mask(String(data));
    if (typeof data !== "object" || data === null) return this.maskData(data);
    if (Array.isArray(data)) return data.map((each) => this.maskJson(each));
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [this.mask(key), this.maskJson(value)]));
  }

  /** A screen as the run itself may use it: a secret in it is either spelled right, and can be masked, or is gone. */
  vet(screen: Screen): Screen {
    const values = this.#known.map(({ value }) => value);
    return withoutMisreadings(screen, values);
  }

  /** Any shape may be a letter of a secret, so a run that has one keeps only those that look like the `pressed`. */
  maskScreen(screen: Screen, pressed: string[] = []): Screen {
    const digest = (crop: string): string => {
      this.#salt ??= randomUUID();
      return hash("sha1", this.#salt + crop);
    };
    const elements = this.vet(screen).elements.map((seen) => {
      const element = this.#secrets.size > 0 ? withoutShape(seen, pressed, digest) : seen;
      const { ref, role, parent, box, ...texts } = element;
      const masked = { ...element, ...this.maskData(texts) };
      if (!isPassword(element)) return masked;
      return {
        ...masked,
        value: "•".repeat(element.value?.length ?? 0),
        attributes: { ...masked.attributes, type: "password" },
      };
    });
    return { ...screen, location: this.mask(screen.location), elements };
  }

  /** A group for each known value. The first keeps a placeholder whole, even when the secret is the word "password". */
  #makePattern(): RegExp {
    const placeholders = this.names.map((name) => escapeRegExp(`{${name}}`)).join("|");
    const groups = [placeholders, ...this.#known.map(({ value }) => spellings(value))];
    return new RegExp(groups.map((each) => `(${each})`).join("|"), "gu");
  }

  #learn(name: string, value: unknown): void {
    if (typeof value !== "string" || value.trim() === "" || this.#known.some((each) => each.value === value)) return;
    this.#known = [...this.#known, { name, value }].sort((a, b) => b.value.length - a.value.length);
    this.#pattern = undefined;
  }
}

/** A pattern for a value, raw or encoded for a URL, JSON, HTML or as base64 or hex. */
function spellings(value: string): string {
  const bytes = Buffer.from(value);
  const spelled = [...value.trim()].map(characterSpellings).join("");
  if (value.length < MIN_EMBEDDED_LENGTH) {
    const encoded = /^[a-z\d]+$/i.test(value) ? [] : [`(?<![a-zA-Z\\d])${spelled}(?![a-zA-Z\\d])`];
    return [...encoded, asWholeWords(value), asWholeWords(bytes.toString("base64"))].join("|");
  }
  // Base64 packs three bytes at a time, so inside a longer text a value has three spellings, each with ragged ends.
  const base64 = [0, 1, 2]
    .map((offset) => bytes.subarray(offset, bytes.length - ((bytes.length - offset) % 3)).toString("base64"))
    .filter((core) => core.length >= MIN_EMBEDDED_LENGTH)
    .map((core) => `[\\w+/-]{0,3}${core.replace(/[+/]/g, "(?:[+/_-]|%2[BF])")}[\\w+/-]{0,3}=*`);
  return [spelled, ...base64, anyCase(bytes.toString("hex"))].join("|");
}

function characterSpellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const forms = [
    escapeRegExp(character),
    anyCase(Buffer.from(character).toString("hex")).replace(/(\[\w+\]|\d){2}/g, "%(?:25)?$&"),
    character
      .split("")
      .map((unit) => `\\\\u${anyCase(unit.charCodeAt(0).toString(16).padStart(4, "0"))}`)
      .join(""),
    `\\\\${escapeRegExp(JSON.stringify(character).slice(1, -1).replace(/^\\/, ""))}`,
    `&(?:#0*${code}|#x0*${anyCase(code.toString(16))}|${HTML_ENTITIES[character] ?? "nbsp"});`,
  ];
  // Pages fold runs of white space, and forms send a space as "+".
  return /\s/.test(character) ? `(?:${forms.slice(1).join("|")}|[\\s+])?` : `(?:${forms.reverse().join("|")})`;
}

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
