import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bind } from "../../src/core/recall/bind.js";
import { sentenceOf } from "../../src/core/recall/tokens.js";
import { secret } from "../../src/core/secret.js";
import { fill, literal, matcher, templateOf } from "../../src/core/template.js";
import { Vault } from "../../src/core/vault.js";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 11, numRuns: 200 });
const text = fc.string({ unit: fc.constantFrom(..."abZ19 {}#*.\\$&\"'<+/%é王") });
const words = fc.array(fc.constantFrom("Ada", "Zoë", "O'Neil", "in", "42", "王"), { minLength: 1, maxLength: 3 });
const PHRASING = { text: "Add {name} in {city}" };
const bindTo = (goal, given = {}, phrasing = PHRASING) => bind(phrasing, {}, sentenceOf(goal, given), given);

test("a template gives back the text that it was made from", async () => {
  await holds(text, text, text, (a, b, rest) => {
    const whole = `${a} ${rest}${b}`;
    expect(fill(templateOf(whole, { a, b }), { a, b })).toBe(whole);
    expect(matcher(literal(whole), { a })(whole)).toBe(true);
    expect(matcher("{a}", { a })(`${a} Europe`)).toBe(false);
  });
});

test("a host's values bind as they are, under the skill's names", async () => {
  await holds(text, text, (x, y) => {
    expect(bindTo("add {x} in {y}", { x, y }).params).toEqual({ name: x, city: y });
  });
});

test("inferred values bind exactly, or not at all if they can be read two ways", async () => {
  await holds(words, words, (name, city) => {
    const values = { name: name.join(" "), city: city.join(" ") };
    const { params } = bindTo(fill(PHRASING.text, values));
    if (params || ![...name, ...city].includes("in")) expect(params).toEqual(values);
  });
});

test("a slot never swallows a further clause", async () => {
  const clause = fc.constantFrom(" and then pay", ". Delete Bob", " unless it exists", " and email the owner", "; go");
  await holds(words, clause, (city, more) => {
    expect(bindTo(`Add Bob in ${city.join(" ")}${more}`)?.params).toBeUndefined();
  });
});

test("a wildcard in a goal is only text", () => {
  expect(bindTo("Search for cats", {}, { text: "Search for {*}" })).toBeUndefined();
  expect(bindTo("Search for {*}", {}, { text: "Search for {*}" }).params).toEqual({});
});

test.each([
  ["raw", (value) => value],
  ["URL", encodeURIComponent],
  ["form", (value) => String(new URLSearchParams({ "": value })).slice(1)],
  ["JSON", (value) => JSON.stringify(value).slice(1, -1)],
  ["HTML", (value) => value.replace(/[&<"']/g, (mark) => `&#${mark.charCodeAt(0)};`)],
  ["base64", (value) => Buffer.from(value).toString("base64")],
])("a secret of any length is masked whole: %s", async (_, encode) => {
  const values = text.filter((value) => value !== "" && value === value.trim());
  await holds(values, (value) => {
    const vault = new Vault({ pw: secret(value) });
    const masked = vault.mask(`(${encode(value)})`);
    expect([masked, vault.mask(masked)]).toEqual(["({pw})", "({pw})"]);
  });
});

test("no tail of a secret survives the masking of a shorter one", () => {
  expect(new Vault({ a: secret("tulip"), b: secret("tulip-7731") }).mask("tulip-7731, tulip")).toBe("{b}, {a}");
});
