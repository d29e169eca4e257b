// A process for crash.test.ts to kill. It prints a line for each write, once the store has acknowledged it.
import { writeSync } from "node:fs";
import { fileStore } from "../../src/store/file.js";

const [directory, name, mode] = process.argv.slice(2);
const store = fileStore(directory);
const say = (fact) => writeSync(1, `${JSON.stringify(fact)}\n`);
process.stdin.on("end", () => process.exit()).resume();

async function addSkills() {
  for (let count = 0; ; count++) {
    const text = `${name} ${count}`;
    const content = { format: 1, id: "a", app: "app", phrasings: [{ text }], params: {}, outputs: [], steps: [] };
    const { version } = (await store.add("s", content, { status: "probation", reason: text, digest: "d" })).skill;
    say({ text, version, status: "probation" });
    await store.setStanding("s", "a", version, { status: "active", reason: text, digest: "d" });
    say({ text, version, status: "active" });
  }
}

// Each holder adds to the record that it was handed, so two holders at once would lose an entry.
async function appendToKey() {
  for (let count = 0; ; count++) {
    const claim = await store.claim("s", "k");
    if (claim) {
      const intent = `${name} ${count}`;
      await claim.write({ request: "r", commits: [...(claim.record?.commits ?? []), { intent, fate: "accepted" }] });
      say({ intent });
      if (mode === "hold") return;
      await claim.release();
    }
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

await Promise.all(mode === "hold" ? [appendToKey()] : [addSkills(), appendToKey()]);
