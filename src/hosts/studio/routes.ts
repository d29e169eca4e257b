// The page, and what it may ask for. Each route is one call to the agent or to `Runs`.
import script from "virtual:studio-script";
import style from "virtual:studio-style";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { check } from "../../core/options.js";
import type { SkillLibrary } from "../../index.js";
import { requireSkill } from "../tools/describe.js";
import { diffSkills } from "./diff.js";
import { guard } from "./guard.js";
import type { Session, SkillDetail, SkillSummary } from "./protocol.js";
import type { Runs } from "./runs.js";

interface Parts {
  token: string;
  skills: SkillLibrary;
  runs: Runs;
  session(): Session;
  /** Resolves when the session next changes. */
  changed(): Promise<void>;
}

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>preact-sdk studio</title><link rel="icon" href="data:,"><link rel="stylesheet" href="style.css">
<script src="script.js" defer></script><body></body></html>`;

const SELF = ["'self'"];
const NONE = ["'none'"];
const POLICY = { defaultSrc: SELF, imgSrc: [...SELF, "data:"], baseUri: NONE, formAction: NONE, frameAncestors: NONE };
const MAX_BODY_BYTES = 100_000;

const count = z.coerce.number().int().min(1);
const runRequest = z.strictObject({
  goal: z.string().trim().min(1),
  start: z.string().optional(),
  fallbackStart: z.string().optional(),
  asks: z.boolean(),
});

export function routes({ token, skills, runs, session, changed }: Parts): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY }), guard(token), bodyLimit({ maxSize: MAX_BODY_BYTES }));
  app.onError((error, c) => c.text(messageOf(error), PreactError.is(error) ? 400 : "status" in error ? 413 : 500));
  const at = <Path extends string>(path: Path): `/:token/${Path}` => `/:token/${path}`;

  app.get("/:token", (c) => c.redirect(`/${token}/`));
  app.get(at(""), (c) => c.html(PAGE));
  app.get(at("script.js"), (c) => c.body(script, 200, { "content-type": "text/javascript; charset=utf-8" }));
  app.get(at("style.css"), (c) => c.body(style, 200, { "content-type": "text/css; charset=utf-8" }));

  app.get(at("skills"), async (c) => {
    const summaries = (await skills.list()).map(
      ({ id, version, status, app, phrasings }): SkillSummary => ({
        id,
        version,
        status,
        app,
        goal: phrasings[0]?.text ?? id,
      }),
    );
    return c.json(summaries);
  });
  app.get(at("skills/:id"), async (c) => {
    const { id, version } = await requireSkill(skills, c.req.param("id"));
    const [versions, stats] = await Promise.all([skills.history(id), skills.stats(id)]);
    const detail: SkillDetail = { current: version, versions, stats };
    return c.json(detail as object);
  });
  app.get(at("skills/:id/diff/:from/:to"), async (c) => {
    const version = (end: "from" | "to"): ReturnType<typeof requireSkill> =>
      requireSkill(skills, c.req.param("id"), check(count, c.req.param(end), "version"));
    return c.json(diffSkills(await version("from"), await version("to")));
  });
  for (const verb of ["approve", "rollback"] as const) {
    app.post(at(`skills/:id/${verb}`), async (c) => {
      await skills[verb](c.req.param("id"), (await bodyOf(c, z.strictObject({ version: count }))).version);
      return c.json({});
    });
  }

  app.post(at("runs"), async (c) => {
    runs.begin(await bodyOf(c, runRequest));
    return c.json({});
  });
  app.post(at("answer"), async (c) => {
    const { question, isYes } = await bodyOf(c, z.strictObject({ question: count, isYes: z.boolean() }));
    runs.answer(question, isYes);
    return c.json({});
  });
  app.post(at("stop"), (c) => {
    runs.stop();
    return c.json({});
  });
  app.get(at("runs/:id/pictures/:step"), async (c) => {
    const picture = await runs.picture(Number(c.req.param("id")), Number(c.req.param("step")));
    const headers = { "content-type": "image/webp", "cache-control": "no-store" };
    return picture ? c.body(new Uint8Array(picture), 200, headers) : c.notFound();
  });
  app.get(at("session"), (c) =>
    streamSSE(c, async (stream) => {
      while (!stream.aborted) await Promise.all([changed(), stream.writeSSE({ data: JSON.stringify(session()) })]);
    }),
  );
  return app;
}

async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  return check(schema, await c.req.json().catch(() => undefined), "request");
}
