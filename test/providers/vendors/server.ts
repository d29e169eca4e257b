// A loopback server that speaks a vendor's format and rejects what the vendor would. A scripted stand-in plays the model.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Point } from "preact-sdk";

// biome-ignore lint/suspicious/noExplicitAny: what arrives is whatever the code under test sent
export type Wire = any;
export type Size = { width: number; height: number };

/** Points are fractions of the picture. */
export type Move =
  { do: "click"; at: Point } | { do: "type"; text: string } | { do: "call"; name: string; args: object; at?: Point };

export interface Turn {
  moves?: Move[];
  say?: string;
  caution?: string;
  flaw?: "refusal" | "cut";
  /** Fails with this HTTP status. */
  status?: number;
}

export interface Request {
  path: string;
  headers: IncomingHttpHeaders;
  body: Wire;
  /** Every string in the body, but for the pictures. */
  text: string;
  pictures: Buffer[];
}

export interface Dialect {
  /** Throws `Rejection`. */
  check(request: Request): void;
  isQuestion(body: Wire): boolean;
  reply(turn: Turn, request: Request): unknown;
  /** Nothing if the request is not for embeddings. */
  embeddings?(request: Request): unknown;
}

export interface Vendor extends Disposable {
  url: string;
  requests: Request[];
  rejections: string[];
  /** Plays the doer. */
  play(request: Request): Turn | Promise<Turn>;
  /** The answer to any structured question. */
  answer: unknown;
}

export const KEY = "sk-test-0123456789";
export const USAGE = { input: 1000, cached: 600, output: 50, reasoning: 30 };
const PNG = /^(?:data:image\/png;base64,)?(iVBORw0KGgo.*)/;

class Rejection extends Error {
  readonly status: number;
  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export function insist(condition: unknown, message: string, status = 400): void {
  if (!condition) throw new Rejection(message, status);
}

export function onlyKeys(object: Wire, allowed: string): void {
  for (const key of Object.keys(object)) insist(allowed.split(" ").includes(key), `${key}: not permitted`);
}

/** What structured output takes: closed objects whose keys are all required. */
export function checkSchema(schema: Wire): void {
  if (typeof schema !== "object" || schema === null) return;
  if (schema.type === "object") {
    insist(schema.additionalProperties === false, "additionalProperties must be false");
    insist(Object.keys(schema.properties).length === schema.required?.length, "every key must be required");
  }
  for (const each of Object.values(schema)) checkSchema(each);
}

export function sizeOf(png: Buffer): Size {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

export function scaled({ x, y }: Point, { width, height }: Size): Point {
  return { x: Math.round(x * width), y: Math.round(y * height) };
}

export function inPixels(at: Point, { pictures }: Request): Point {
  return scaled(at, sizeOf(pictures.at(-1) as Buffer));
}

export function onGrid(at: Point): Point {
  return scaled(at, { width: 1000, height: 1000 });
}

function stringsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(stringsIn) : [];
}

export async function serveVendor(dialect: Dialect): Promise<Vendor> {
  async function respond(request: Request): Promise<unknown> {
    const { headers, path, body } = request;
    const key = headers["x-goog-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    insist(key === KEY, `Incorrect API key provided: ${key}`, 401);
    insist(!`${path} ${body.model}`.includes("no-such-model"), "model not found", 404);
    const embeddings = dialect.embeddings?.(request);
    if (embeddings) return embeddings;
    dialect.check(request);
    const turn = dialect.isQuestion(body) ? { say: JSON.stringify(vendor.answer) } : await vendor.play(request);
    insist(!turn.status, "Overloaded", turn.status);
    return dialect.reply(turn, request);
  }

  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    const strings = stringsIn(body);
    const pictures = strings.flatMap((each) => PNG.exec(each)?.[1] ?? []).map((data) => Buffer.from(data, "base64"));
    const text = strings.filter((each) => !PNG.test(each)).join("\n");
    const request = { path: incoming.url ?? "", headers: incoming.headers, body, text, pictures };
    vendor.requests.push(request);
    response.setHeader("content-type", "application/json").setHeader("retry-after-ms", "1");
    try {
      response.end(JSON.stringify(await respond(request)));
    } catch (error) {
      const { status = 400, message } = error as Rejection;
      if (status === 400) vendor.rejections.push(message);
      response.writeHead(status).end(JSON.stringify({ type: "error", error: { code: status, message } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const vendor: Vendor = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    rejections: [],
    play: () => ({ say: "Done." }),
    answer: { name: "task", params: [], phrasings: [] },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  return vendor;
}
