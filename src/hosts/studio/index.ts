/**
 * A local page for looking at skills and running them.
 * @module preact-sdk/studio
 */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { agentSchema, check, functionSchema } from "../../core/options.js";
import type { Agent } from "../../index.js";
import type { Defaults } from "../tools/defaults.js";
import { routes } from "./routes.js";
import { Runs } from "./runs.js";

export interface StudioOptions {
  agent: Agent;
  /** The options of every run, or those for a goal or a skill's phrasing. */
  defaults?: Defaults;
  /** On the loopback address. Default: any that is free. */
  port?: number;
}

export interface Studio extends AsyncDisposable {
  /** It holds the token: whoever has it can run and approve skills. */
  readonly url: string;
  /** Stops the studio's run, if it has one, and the server. The agent stays open. */
  close(): Promise<void>;
}

const optionsSchema = z.strictObject({
  agent: agentSchema,
  port: z.int().min(0).max(65_535).optional(),
  defaults: z.union([z.looseObject({}), functionSchema]).optional(),
});

export async function startStudio(options: StudioOptions): Promise<Studio> {
  check(optionsSchema, options, "options for startStudio");
  const { agent, port = 0, defaults = {} } = options;
  await using opened = new AsyncDisposableStack();

  let change = Promise.withResolvers<void>();
  const announce = (): void => {
    change.resolve();
    change = Promise.withResolvers();
  };
  let libraryStamp = 0;
  const restamp = (): void => {
    libraryStamp++;
    announce();
  };
  agent.on("skill", restamp).on("end", restamp);
  opened.defer(() => void agent.off("skill", restamp).off("end", restamp));

  const token = randomBytes(24).toString("base64url");
  const runs = new Runs(agent, defaults, announce);
  const app = routes({
    token,
    skills: agent.skills,
    runs,
    session: () => ({ start: runs.optionsFor("").start, runs: runs.views, libraryStamp }),
    changed: () => change.promise,
  });
  opened.use(runs);

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new PreactError("invalid_option", `The studio cannot use port ${port}: ${messageOf(error)}. Name another.`);
  });
  opened.defer(() => server.close().closeAllConnections());

  const studio = opened.move();
  const close = (): Promise<void> => studio.disposeAsync();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`;
  return { url, close, [Symbol.asyncDispose]: close };
}

export { type DiffLine, diffSkills } from "./diff.js";
