// Calls to `preact-sdk mcp` over standard input and output, beside the library's own methods.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN, compare, scratchFolder, timed } from "./compare.js";
import { GOAL, NOTE, serveSite, taughtAgent } from "./site.js";

export async function mcp(skills: number): Promise<void> {
  using folder = scratchFolder();
  await using site = await serveSite();
  await using agent = await taughtAgent(site, folder.path, skills);
  await using stack = new AsyncDisposableStack();
  const client = stack.adopt(new Client({ name: "benchmark", version: "1" }), (each) => each.close());
  const args = [BIN, "mcp", "--store", folder.path, "--yes"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: { ...Object(process.env) } }));

  const options = { start: site.start, params: NOTE };
  const { id } = (await agent.recall(GOAL, options))?.skill ?? assert.fail();
  await compare("A replay", 15, {
    run_skill: () => site.time(() => client.callTool({ name: "run_skill", arguments: { id, params: NOTE } })),
    "agent.run": () => site.time(() => agent.run(GOAL, options)),
  });

  async function search(): Promise<void> {
    const { structuredContent } = await client.callTool({ name: "search_skills", arguments: { query: "give a tag" } });
    assert.equal(Object(structuredContent).skills[0].id, id);
  }
  await compare("A search", 9, {
    search_skills: () => timed(search),
    "a call that lists the tools": () => timed(() => client.listTools()),
  });
}
