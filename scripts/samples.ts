// Writes each ```ts block of the README and docs/ to a file of its own, named by page and line, for tsc to check.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const OUT = ".cache/samples";
const SAMPLE = /^( *)```(?:ts|typescript)\b.*\n([\s\S]*?)^\1```/gm;

const docs = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".md"));

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });
for (const page of ["README.md", ...docs.map((path) => `docs/${path}`)]) {
  const text = readFileSync(page, "utf8");
  for (const { 2: code = "", index } of text.matchAll(SAMPLE)) {
    const line = text.slice(0, index).split("\n").length;
    writeFileSync(`${OUT}/${page.replace(/\W/g, "-")}-${line}.ts`, `${code}export {};\n`);
  }
}
console.log(`Extracted ${readdirSync(OUT).length} samples to ${OUT}.`);
