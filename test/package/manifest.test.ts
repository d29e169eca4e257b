import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { entries } from "../../scripts/entries.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test("package.json exports exactly the entry points, each as ESM and CJS with types", () => {
  const expected = entries.map(({ specifier, name }) => [
    specifier.replace(manifest.name, "."),
    {
      import: { types: `./dist/${name}.d.ts`, default: `./dist/${name}.js` },
      require: { types: `./dist/${name}.d.cts`, default: `./dist/${name}.cjs` },
    },
  ]);
  const code = Object.entries(manifest.exports).filter(([path]) => !path.endsWith(".json"));
  expect(Object.fromEntries(code)).toEqual(Object.fromEntries(expected));
});

test("the lock file names no registry", () => {
  expect(read("package-lock.json")).not.toContain('"resolved"');
});

test("docs/errors.md lists exactly the error codes", () => {
  const found = (text, pattern) => [...text.matchAll(pattern)].map(([, code]) => code).sort();
  const codes = found(read("src/core/errors.ts"), /^ {2}\| "(\w+)"/gm);
  expect(codes).toContain("internal");
  expect(found(read("docs/errors.md"), /^\| `(\w+)` +\|/gm)).toEqual(codes);
});
