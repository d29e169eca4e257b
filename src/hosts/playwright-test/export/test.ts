// A skill as a Playwright test that needs nothing of ours.
import * as z from "zod";
import { PreactError } from "../../../core/errors.js";
import { check } from "../../../core/options.js";
import type { Params } from "../../../core/params.js";
import { plainValues } from "../../../core/secret.js";
import type { Skill } from "../../../core/skill.js";
import { fill } from "../../../core/template.js";
import { StepWriter } from "./steps.js";
import { block, quote, unexportable } from "./texts.js";

export interface ExportOptions {
  /** The values to write into the test. A secret needs none: the test reads it from the environment. */
  params?: Params;
  /** The page to open first. Default: the skill's origin. */
  start?: string;
}

const optionsSchema = z.strictObject({ params: z.looseObject({}).optional(), start: z.string().min(1).optional() });

const NO_RECORDS = `// Traces, pictures and the notes on a failure would show the secrets.
test.use({ trace: "off", screenshot: "off", video: "off" });
test.afterEach(async ({ context }, { errors }) => {
  for (const error of errors) Object.assign(error, { errorContext: undefined });
  for (const page of context.pages()) await page.close();
});
`;

/** The source of a `.spec.ts` file. Throws `unsupported` for a skill that a plain test could not do faithfully. */
export function exportTest(skill: Skill, options: ExportOptions = {}): string {
  check(optionsSchema, options, "options for exportTest");
  const { id, version, app, phrasings, steps, verify } = skill;
  const { params = {}, start = app } = options;
  if (!/^https?:\/\//.test(app) && options.start === undefined) throw unexportable(`${app} is not a web address`);
  const secrets = Object.keys(skill.params).filter((name) => skill.params[name]?.type === "secret");
  const plain = Object.keys(skill.params).filter((name) => !secrets.includes(name));
  const given = plainValues(params);
  const missing = plain.filter((name) => !Object.hasOwn(given, name));
  if (missing.length > 0) {
    throw new PreactError("missing_param", `A test of ${id} needs a value for each of: ${missing.join(", ")}.`);
  }
  const list = plain.find((name) => Array.isArray(params[name]) && skill.params[name]?.type !== "list");
  if (list) throw new PreactError("invalid_option", `${id} takes one ${list}, and was given a list. Give one value.`);

  const values = Object.fromEntries(plain.map((name) => [name, given[name] as string]));
  const writer = new StepWriter(Object.fromEntries(plain.map((name) => [name, [params[name]].flat().map(String)])));
  const secretChecks = secrets.map((name) => {
    const variable = name.replace(/\W/g, "_").toUpperCase();
    writer.texts.secrets.add(name);
    writer.texts.variables.set(name, `String(process.env.${variable})`);
    return `expect(process.env.${variable}, "Set ${variable} in the environment").toBeTruthy();`;
  });
  const statements = writer.write(steps, values);
  if (verify) statements.push(block('await test.step("Verify", async () => {', writer.verify(verify, values), "});"));
  const setup = [
    `const start = ${quote(start)};`,
    ...(skill.outputs.length > 0 ? ["const outputs: Record<string, string> = {};"] : []),
    ...writer.locators.declarations,
    ...secretChecks,
  ];
  const body = [setup.join("\n"), "await page.goto(start);", ...statements].join("\n\n");
  return [
    `// Exported from the skill ${id.replace(/[^\w-]/g, "")}, version ${Number(version)}.`,
    'import { expect, test } from "@playwright/test";',
    "",
    ...(secrets.length > 0 ? [NO_RECORDS] : []),
    block(`test(${quote(fill(phrasings[0]?.text ?? id, values))}, async ({ page }) => {`, [body], "});\n"),
  ].join("\n");
}
