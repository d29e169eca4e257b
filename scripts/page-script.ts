// Code that runs in a page is ordinary TypeScript. The build and the tests both import it as one bundled string.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The text that each of these modules has as its default export. */
const TEXTS: Record<string, () => Promise<string>> = {
  "virtual:page-script": () => bundle("platforms/playwright/page/index.ts"),
  "virtual:studio-script": () => bundle("hosts/studio/page/index.tsx", { mayUsePackages: true }),
  "virtual:studio-style": () => bundle("hosts/studio/page/style.css"),
  "virtual:pill-mac": () => bundle("hosts/pill/windows/mac.ts"),
  "virtual:pill-tk": () => readFile(sourceAt("hosts/pill/windows/tk.tcl"), "utf8"),
};

export const VIRTUAL_ID = new RegExp(`^(${Object.keys(TEXTS).join("|")})$`);

export async function virtualModule(id: string): Promise<string> {
  return `export default ${JSON.stringify(await TEXTS[id]?.())};`;
}

async function bundle(path: string, { mayUsePackages = false } = {}): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [sourceAt(path)],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    metafile: true,
  });
  // The linter sees only direct imports. A package may also arrive through a core file.
  const dependency = Object.keys(metafile.inputs).find((input) => input.includes("node_modules"));
  if (dependency && !mayUsePackages) throw new Error(`${path} may import no package, but it pulls in ${dependency}.`);
  return outputFiles[0]?.text ?? "";
}

function sourceAt(path: string): string {
  return fileURLToPath(new URL(`../src/${path}`, import.meta.url));
}
