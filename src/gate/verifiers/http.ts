import * as z from "zod";
import { messageOf, PreactError } from "../../core/errors.js";
import { check, functionSchema } from "../../core/options.js";
import type { Json } from "../../core/params.js";
import { isSecret, type Secret } from "../../core/secret.js";
import { readVerdict, type Verdict, type Verifier } from "../../core/verifier.js";
import { fillSlots, pathPart } from "./slots.js";
import { subsetTest } from "./subset.js";
import type { Predicate } from "./text.js";

// biome-ignore lint/suspicious/noExplicitAny: the host knows the shape of its own API, as with response.json()
type Body = any;

export interface HttpProbeOptions {
  /** Asked with GET. `{name}` slots in its path and query are filled and URL-encoded. */
  url: string;
  /** Sent as they are. */
  headers?: Record<string, string | Secret>;
  /** Default: 200. */
  status?: number;
  /** What the body must have at least, with `{name}` slots in its strings, or a test of the body. */
  json?: Json | Predicate<Body>;
}

/** No slot before the path, so no value can choose the server. No password either: errors show the URL. */
const FIXED_ORIGIN = /^https?:\/\/[^/\\?#{@]+(?:[/?]|$)/i;

const optionsSchema: z.ZodType<HttpProbeOptions> = z.strictObject({
  url: z
    .string()
    .refine(
      (url) => FIXED_ORIGIN.test(url) && URL.canParse(url),
      "Expected an http(s) URL, with slots only after the host and credentials only in headers",
    ),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), z.union([z.string(), z.custom<Secret>(isSecret)]))
    .optional(),
  status: z.int().min(200).max(599).optional(),
  json: z.union([functionSchema, z.json()]).optional(),
});

/** Passes if a server answers as it should. No message shows a header, the query or the body: each may hold a secret. */
export function httpProbe(options: HttpProbeOptions): Verifier {
  const { url: template, headers = {}, status = 200, json } = check(optionsSchema, options, "options for httpProbe()");
  return {
    async verify(run, { signal }): Promise<Verdict> {
      const url = new URL(fillSlots(template, run, (value, name) => encodeURIComponent(pathPart(value, name))));
      const test = typeof json === "function" || json === undefined ? json : subsetTest(json, run);
      const answer = await get(url, await reveal(headers, url), signal);

      if (answer.status !== status) {
        if (speaksOfRecord(answer.status)) return no(url, `answered ${answer.status}, not ${status}`);
        throw broken(url, `answered ${answer.status}, which is neither a yes nor a no`);
      }
      if (!test) return true;
      return readVerdict(await test(parse(answer.text, url), run)).passed || no(url, "gave JSON that does not match");
    },
  };
}

/** A redirect, a refusal or a fault says nothing of whether the work was done. */
function speaksOfRecord(status: number): boolean {
  return status < 300 || status === 404 || status === 410;
}

async function get(url: URL, headers: Headers, signal: AbortSignal): Promise<{ status: number; text: string }> {
  try {
    // Following a redirect could carry the headers to another server, or take a sign-in page's 200 for a yes.
    const response = await fetch(url, { headers, signal, redirect: "manual" });
    return { status: response.status, text: await response.text() };
  } catch (error) {
    signal.throwIfAborted();
    throw broken(url, `could not be reached (${messageOf((error as Error).cause ?? error)})`);
  }
}

async function reveal(given: Record<string, string | Secret>, url: URL): Promise<Headers> {
  const headers = new Headers({ accept: "application/json, */*;q=0.5" });
  for (const [name, value] of Object.entries(given)) {
    if (isSecret(value) && value.origins?.every((origin) => !isOrigin(origin, url))) {
      const message = `The secret in the header ${name} is not for ${url.origin}. Add that to the secret's origins.`;
      throw new PreactError("secret_blocked", message);
    }
    const text = isSecret(value) ? await value.reveal() : value;
    try {
      headers.set(name, text);
    } catch {
      // The error from Headers quotes the value.
      throw broken(url, `was not asked, because the header ${name} has a character that HTTP forbids`);
    }
  }
  return headers;
}

function isOrigin(origin: string, url: URL): boolean {
  return URL.canParse(origin) && new URL(origin).origin === url.origin;
}

function parse(text: string, url: URL): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw broken(url, "did not answer with JSON");
  }
}

function no(url: URL, what: string): { passed: false; reason: string } {
  return { passed: false, reason: `${url.origin}${url.pathname} ${what}` };
}

function broken(url: URL, what: string): PreactError {
  return new PreactError(
    "verifier_error",
    `${no(url, what).reason}. Check the server, and httpProbe's url and headers.`,
  );
}
