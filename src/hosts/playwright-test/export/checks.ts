// The parts of a skill's stored check that do not look at the screen, as statements of a test.
import type { Json } from "../../../core/params.js";
import type { Check } from "../../../core/skill.js";
import { isOneSlot, literal, parseTemplate } from "../../../core/template.js";
import { block, quote, type Texts, unexportable } from "./texts.js";

export function httpCheck({ path, status = 200, json }: Extract<Check, { is: "http" }>, texts: Texts): string {
  const pieces = parseTemplate(path).map((part) =>
    "text" in part ? texts.string(literal(part.text)) : `encodeURIComponent(${texts.string(`{${part.slot}}`)})`,
  );
  const body = [
    `const response = await fetch(new URL(start).origin + ${pieces.join(" + ")}, { redirect: "manual" });`,
    `expect(response.status).toBe(${Number(status)});`,
    ...(json === undefined ? [] : [`expect(await response.json()).toEqual(${matcherOf(json, texts)});`]),
  ];
  return block("await expect(async () => {", body, "}).toPass({ timeout: 2000 });");
}

export function outputCheck({ name, matches }: Extract<Check, { is: "output" }>, texts: Texts): string {
  return `expect(outputs[${quote(name)}]).toEqual(${matcherOf(matches, texts)});`;
}

/** What matches JSON that has at least what the pattern has. */
function matcherOf(pattern: Json, texts: Texts): string {
  if (typeof pattern === "string") {
    const text = texts.string(pattern);
    if (!isOneSlot(pattern)) return text;
    return `{ asymmetricMatch: (found: unknown) => typeof found !== "object" && String(found) === ${text} }`;
  }
  if (typeof pattern !== "object" || pattern === null) return JSON.stringify(pattern);
  if (Array.isArray(pattern)) {
    const [only, ...others] = pattern;
    if (others.length > 0) throw unexportable("its check wants a separate match for each item of a list");
    return only === undefined ? "[]" : `expect.arrayContaining([${matcherOf(only, texts)}])`;
  }
  const fields = Object.entries(pattern).map(([key, value]) => `${quote(key)}: ${matcherOf(value, texts)}`);
  return `expect.objectContaining({ ${fields.join(", ")} })`;
}
