import { z } from "zod";
import { skillSchema } from "../src/core/skill.js";

/** The text of the published JSON Schema of skills. */
export function skillJsonSchema(): string {
  const schema = { ...z.toJSONSchema(skillSchema, { reused: "ref" }), title: "preact-sdk skill" };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
