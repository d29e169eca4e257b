// preact-sdk mcp: the MCP server on standard input and output.
import { finished } from "node:stream/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { mcpServer } from "../../mcp/index.js";
import type { Context } from "../context.js";
import { type TaskFlags, taskOptions } from "../task.js";

export async function mcp(context: Context<TaskFlags & { yes?: boolean }>): Promise<void> {
  const { flags, terminal, signal, config } = context;
  const { stdin, stdout } = terminal.streams;
  const defaults = await taskOptions(context);
  // Standard input is the client's, so nobody can be asked there.
  const agent = await context.agent({ confirm: config.confirm });
  const server = serveStdio(() => mcpServer(agent, { defaults, confirm: !flags.yes }), {
    transport: new StdioServerTransport(stdin, stdout),
    onerror: ({ message }) => terminal.say(message),
  });
  await finished(stdin, { signal, writable: false }).catch(() => {});
  await server.close();
}
