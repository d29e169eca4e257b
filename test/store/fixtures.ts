import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export function newDirectory() {
  const parent = mkdtempSync(join(tmpdir(), "store-"));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));
  return join(parent, ".preact");
}

export function skill(id, text = "Refund the invoice", more = {}) {
  return { format: 1, id, app: "app", phrasings: [{ text }], params: {}, outputs: [], steps: [], ...more };
}

export function standing(status = "active", reason = "") {
  return { status, reason, digest: "d" };
}

/** The last file, by name, of a skill in the scope "s" whose name matches. */
export function fileOf(directory, id, pattern) {
  const folder = join(directory, "skills", "s", id);
  return join(
    folder,
    readdirSync(folder)
      .sort()
      .findLast((name) => pattern.test(name)),
  );
}

export async function summary(store) {
  const { skills } = await store.list("s");
  return skills.map(({ skill, standing }) => `${skill.id} ${skill.version} ${standing.status}`);
}
