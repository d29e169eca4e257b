// The apps are installed on first use, into a folder that git ignores.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CACHE = fileURLToPath(new URL("../../.cache/apps", import.meta.url));

/** Gives the package's folder. */
export function npmPackage(name: string, version: string): string {
  const prefix = join(CACHE, `${name}-${version}`);
  const args = ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`];
  return installed(join(prefix, "node_modules", name), "npm", args);
}

/** Gives the path of a program among these conda-forge packages. An old app needs a runtime of its own time. */
export function condaProgram(program: string, ...packages: string[]): string {
  const prefix = join(CACHE, packages.join("-").replaceAll("=", "-"));
  const args = ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages];
  return installed(join(prefix, "bin", program), "micromamba", args);
}

function installed(path: string, program: string, args: string[]): string {
  if (!existsSync(path)) execFileSync(program, args, { stdio: "inherit" });
  return path;
}
