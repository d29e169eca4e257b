import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { check } from "../../core/options.js";
import { answer } from "./app.js";
import { type ArenaState, type ArenaVariant, initialState, VARIANTS } from "./state.js";
import { type ArenaTask, tasksFor } from "./tasks.js";

export interface Arena extends AsyncDisposable {
  readonly url: string;
  /** Six to train on, then five that are held out. */
  readonly tasks: ArenaTask[];
  /** A copy of the app's data, as `GET /state` gives it. */
  state(): ArenaState;
  /** As `POST /reset?variant=`: restores the data. With no variant, the current one stays. */
  reset(variant?: ArenaVariant): Promise<void>;
  close(): Promise<void>;
}

export interface ArenaOptions {
  /** On the loopback address. Default: any that is free. */
  port?: number;
  /** Added to every page and form. Default: 0. */
  latencyMs?: number;
}

const MAX_BODY_BYTES = 100_000;
const variantSchema = z.enum(VARIANTS).optional();
const optionsSchema = z
  .strictObject({ port: z.int().min(0).max(65_535), latencyMs: z.number().min(0).max(60_000) })
  .partial();

/** Serves a small billing app whose data is the ground truth for its tasks. */
export async function startArena(options: ArenaOptions = {}): Promise<Arena> {
  const { port = 0, latencyMs = 0 } = check(optionsSchema, options, "options for startArena");
  let state = initialState("baseline");

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const url = new URL(request.url ?? "/", "http://arena");
    const isPost = request.method === "POST";
    const json = (status: number, data: unknown): unknown =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(data));
    if (url.pathname === "/state") return json(200, state);
    if (url.pathname === "/reset" && isPost) {
      const { data, error } = variantSchema.safeParse(url.searchParams.get("variant") || undefined);
      if (error) return json(400, { error: `The variant must be one of: ${VARIANTS.join(", ")}.` });
      state = initialState(data ?? state.variant);
      return json(200, state);
    }
    if (request.headers["transfer-encoding"] || Number(request.headers["content-length"]) > MAX_BODY_BYTES) {
      return json(413, { error: `A form must state its length, of at most ${MAX_BODY_BYTES} bytes.` });
    }
    const form = isPost ? new URLSearchParams(await text(request)) : undefined;
    if (latencyMs > 0) await sleep(latencyMs);
    const [status, page] = answer(state, url, form);
    return response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(page.source);
  }

  const server = createServer((request, response) => serve(request, response).catch(() => response.destroy()));
  await once(server.listen(port, "127.0.0.1"), "listening");
  const app = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    state: (): ArenaState => structuredClone(state),
    async reset(variant?: ArenaVariant): Promise<void> {
      state = initialState(check(variantSchema, variant, "variant") ?? state.variant);
    },
  };
  const close = async (): Promise<void> => server.close().closeAllConnections();
  return { ...app, tasks: tasksFor(app), close, [Symbol.asyncDispose]: close };
}
