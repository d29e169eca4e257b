// Every provider, on its loopback server or, under `npm run test:live`, on the real API.
import { anthropic } from "preact-sdk/anthropic";
import { gemini } from "preact-sdk/gemini";
import { local } from "preact-sdk/local";
import { openai } from "preact-sdk/openai";
import { expect, onTestFinished } from "vitest";
import { anthropicDialect } from "./vendors/anthropic.js";
import { geminiDialect } from "./vendors/gemini.js";
import { localDialect } from "./vendors/local.js";
import { openaiDialect } from "./vendors/openai.js";
import { KEY, serveVendor } from "./vendors/server.js";

export const isLive = import.meta.env.MODE === "live";
const { env } = process;

export const PROVIDERS = {
  anthropic: { make: anthropic, dialect: anthropicDialect, live: env.ANTHROPIC_API_KEY && {} },
  openai: { make: openai, dialect: openaiDialect, path: "/v1", live: env.OPENAI_API_KEY && {} },
  gemini: { make: gemini, dialect: geminiDialect, live: (env.GOOGLE_API_KEY || env.GEMINI_API_KEY) && {} },
  "gui-owl": { make: local, dialect: localDialect, path: "/v1", options: { model: "GUI-Owl-1.5-8B" } },
  "ui-tars": {
    make: local,
    dialect: localDialect,
    path: "/v1",
    options: { model: "UI-TARS-1.5-7B" },
  },
};

/** `turns` are played in order, and the last one for ever. A turn may be a function of the request. */
export async function connect(name, turns = [], more = {}) {
  const { make, dialect, path = "", options } = PROVIDERS[name];
  const vendor = await serveVendor(dialect);
  let played = 0;
  vendor.play = (request) => {
    const turn = turns[Math.min(played++, turns.length - 1)];
    return typeof turn === "function" ? turn(request) : turn;
  };
  onTestFinished(() => {
    vendor[Symbol.dispose]();
    expect(vendor.rejections).toEqual([]);
  });
  const loopback = isLive ? {} : { apiKey: KEY, baseURL: vendor.url + path };
  return { vendor, model: make({ ...options, ...loopback, ...more }) };
}
