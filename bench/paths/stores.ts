// What each store adds to a run, beside the store in memory.
import { randomUUID } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { type Agent, fileStore, memoryStore } from "preact-sdk";
import { postgresStore } from "preact-sdk/postgres";
import { startPostgres } from "../../scripts/postgres.js";
import { compare, scratchFolder, timed, type Way } from "./compare.js";
import { agentOn, learn, modelSkill, replay } from "./desk.js";
import { madeUpSkills } from "./skills.js";

export async function stores(size: number): Promise<void> {
  using folder = scratchFolder();
  await using server = await startPostgres();
  await using postgres = postgresStore({ connectionString: server.connectionString });
  const agents = { file: agentOn(fileStore(folder.path)), Postgres: agentOn(postgres), memory: agentOn(memoryStore()) };
  const each = (way: (agent: Agent) => Promise<number>): Record<string, Way> =>
    Object.fromEntries(Object.entries(agents).map(([name, agent]) => [name, () => way(agent)]));

  const skills = madeUpSkills(await modelSkill(), size).map(({ skill, standing: { status, reason } }) => ({
    skill,
    status,
    reason,
  }));
  const text = JSON.stringify({ format: 1, skills: skills.toArray() });
  await postgres.list("default");
  await compare(
    "An import, for each skill",
    1,
    each(async (agent) => (await timed(() => agent.skills.import(text, { trust: true }))) / size),
  );
  await compare("A replay", 300, each(replay));
  await compare(
    "A replay with a key",
    150,
    each((agent) => replay(agent, randomUUID())),
  );
  await compare("Learning one more", 30, each(learn));

  await using log = await open(join(folder.path, "log"), "a");
  await compare("The disk", 150, { "a flushed line": () => timed(() => log.write("line\n").then(() => log.sync())) });
}
