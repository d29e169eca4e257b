// A request's input tokens. Pictures go by each vendor's published formula, and text by OpenAI's tokenizer.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Request, type Size, sizeOf, type Wire } from "../../test/providers/vendors/server.js";

const patches = ({ width, height }: Size, side: number): number => Math.ceil(width / side) * Math.ceil(height / side);

/** Only Anthropic says what its computer tool costs, so the others' count as free. */
const FORMULAS = {
  anthropic: { picture: (size: Size) => patches(size, 28), computerTool: 4500 },
  openai: { picture: (size: Size) => patches(size, 32), computerTool: 0 },
  gemini: { picture: () => 1120, computerTool: 0 },
};
export type VendorName = keyof typeof FORMULAS;

/** The fields that a model reads, as words or as JSON. The rest are the envelope. */
const WORDS = ["system", "instructions", "text", "output", "error", "screen", "url", "arguments", "name"];
const DATA = ["tools", "actions", "args"];

function textsIn(data: Wire): string[] {
  if (typeof data !== "object" || data === null) return [];
  if (data.type === "tool_use") return [data.name, JSON.stringify(data.input)];
  return Object.entries(data).flatMap(([key, value]) => {
    if (DATA.includes(key)) return JSON.stringify(value);
    return WORDS.includes(key) && typeof value === "string" ? value : textsIn(value);
  });
}

export function inputTokens(vendor: VendorName, { body, pictures }: Request): number {
  const { picture, computerTool } = FORMULAS[vendor];
  const seen = pictures.reduce((sum, png) => sum + picture(sizeOf(png)), pictures.length > 0 ? computerTool : 0);
  return seen + countTokens(textsIn(body).join("\n"));
}
