// Who may talk to the studio: its own page, at a loopback address, with the token.
import { hash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** The token is the first part of every path. A cookie would be sent to every other port of this host too. */
export function guard(token: string): MiddlewareHandler {
  return async (context, next) => {
    const { host = "", origin, "sec-fetch-site": site, "sec-fetch-mode": mode } = context.req.header();
    const isForeign =
      !LOOPBACK.test(host) ||
      (origin !== undefined && origin !== `http://${host}`) ||
      (site !== undefined && site !== "same-origin" && mode !== "navigate");
    if (isForeign) return context.text("The studio answers only its own page.", 403);
    const given = context.req.path.split("/")[1] ?? "";
    if (!timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer")))
      return context.text("Open the whole address that the studio printed when it started.", 401);
    return next();
  };
}
