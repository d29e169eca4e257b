// Code that runs in the page is ordinary TypeScript. The build and the tests both import it as one bundled string.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const PAGE_SCRIPT_ID = "virtual:page-script";

/** The source of a module whose default export is the page's script. */
export async function pageScriptModule(): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [fileURLToPath(new URL("../src/platforms/playwright/page/index.ts", import.meta.url))],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    metafile: true,
  });
  // The linter sees only direct imports. A package may also arrive through a core file.
  const dependency = Object.keys(metafile.inputs).find((path) => path.includes("node_modules"));
  if (dependency) throw new Error(`In-page code may import no package, but it pulls in ${dependency}.`);
  return `export default ${JSON.stringify(outputFiles[0]?.text)};`;
}
