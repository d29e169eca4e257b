// Gets a clone ready to run: dependencies, a build and a browser. Each is skipped when it is in place already.
// Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BUILD_FOLDERS = ["src", "scripts"];
const BUILD_FILES = ["package.json", "package-lock.json", "tsconfig.json", "tsconfig.dev.json", "tsup.config.ts"];
/** The build writes this last. */
const BUILT = "dist/skill.schema.json";
const BROWSER_FOUND = "node_modules/.cache/browser-found";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

if (!hasDependencies() && !run("npm install --no-save --include=dev --no-audit --no-fund")) {
  fail("The dependencies could not be installed. See npm's message above.");
}
if (!isBuilt() && !run("npm run --silent build -- --no-dts --silent")) fail("The build failed. Run: npm run build");
if (!existsSync(BROWSER_FOUND)) await getBrowser();

/** @returns {boolean} */
function hasDependencies() {
  return Object.entries(readJson("package-lock.json").packages).every(([folder, { version, optional }]) => {
    const manifest = join(folder, "package.json");
    return existsSync(manifest) ? readJson(manifest).version === version : optional;
  });
}

/** @returns {boolean} */
function isBuilt() {
  if (!existsSync(BUILT)) return false;
  const builtAt = statSync(BUILT).mtimeMs;
  const inside = BUILD_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((path) => join(folder, path)),
  );
  return [...BUILD_FILES, ...BUILD_FOLDERS, ...inside].every((path) => statSync(path).mtimeMs <= builtAt);
}

/** @returns {Promise<void>} */
async function getBrowser() {
  const installers = ["npx playwright-core install chromium"];
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    installers.push("apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium");
  }
  for (let problem = await tryBrowser(); problem; problem = await tryBrowser()) {
    if (process.env.CHROME_PATH) fail(`CHROME_PATH is set to a browser that does not start. ${problem}`);
    run(installers.shift() ?? fail(problem));
  }
  mkdirSync(dirname(BROWSER_FOUND), { recursive: true });
  writeFileSync(BROWSER_FOUND, "");
}

/** @returns {Promise<string | undefined>} why no browser starts, if none does */
async function tryBrowser() {
  const { launchBrowser } = await import("../dist/playwright.js");
  return launchBrowser().then(
    (browser) => browser.close(),
    (error) => error.message,
  );
}

/** @param {string} command @returns {boolean} */
function run(command) {
  console.error(`setup: ${command}`);
  return spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status === 0;
}

/** @param {string} path @returns {any} */
function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`setup: ${message}`);
  process.exit(1);
}
