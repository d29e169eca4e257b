import * as z from "zod";
import { check } from "../../core/options.js";
import { decodeOrKeep } from "../../core/route.js";
import { asWholeWords, fill, matcher, squash } from "../../core/template.js";
import type { Verdict, Verifier } from "../../core/verifier.js";
import { fillSlots, screenValues } from "./slots.js";

/** Each text may have `{name}` slots, and, where it is matched exactly, `{#}` for any number and `{*}` for any text. */
export interface OnScreenOptions {
  /** The text of an element of any role. What is typed in a field does not count. */
  text?: string;
  /** An element with this role, and with `name` if that is given. */
  role?: string;
  name?: string;
  /** `false` also finds `text` or `name` as whole words within a longer text. Default: `true`. */
  exact?: boolean;
  /** The screen's whole location, or its URL from the path on. */
  location?: string;
}

const words = z.string().trim().min(1).optional();
const optionsSchema: z.ZodType<OnScreenOptions> = z
  .strictObject({ text: words, role: words, name: words, exact: z.boolean().optional(), location: words })
  .refine(({ text, role, location }) => text ?? role ?? location, "Give text, role or location")
  .refine(({ text, role, name }) => (role ? !text : !name), "Give either text, or role and name");

/** Passes if the screen shows an element, is at a location, or both. */
export function onScreen(options: OnScreenOptions): Verifier {
  const { text, role, name = text, exact = true, location } = check(optionsSchema, options, "options for onScreen()");
  return {
    async verify(run, { observe }): Promise<Verdict> {
      const values = screenValues([name, location], run);
      const isNamed =
        name === undefined ? (): boolean => true : exact ? matcher(name, values) : within(fillSlots(name, run));
      const screen = await observe();

      if (location && !spellings(screen.location).some(matcher(location, values))) {
        return { passed: false, reason: `the screen is not at ${fill(location, values)}` };
      }
      if (!role && !name) return true;
      if (screen.elements.some((element) => (!role || element.role === role) && isNamed(element.name))) return true;
      return {
        passed: false,
        reason: `the screen shows no ${role ?? "text"}${name ? ` "${fill(name, values)}"` : ""}`,
      };
    },
  };
}

function within(wanted: string): (text: string) => boolean {
  const pattern = new RegExp(asWholeWords(squash(wanted)), "u");
  return (text): boolean => pattern.test(squash(text));
}

/** The ways to write a location: whole or from the path on, with or without what follows the path, encoded or not. */
function spellings(location: string): string[] {
  if (!URL.canParse(location)) return [location];
  const { origin, pathname, search, hash } = new URL(location);
  const paths = [pathname, pathname + search, pathname + search + hash];
  return [location, ...paths, ...paths.map((path) => origin + path)].flatMap((each) => [each, decodeOrKeep(each)]);
}
