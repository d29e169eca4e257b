// A table from the names that a model calls to gestures. No vendor's SDK checks a reply, so each entry does.
import * as z from "zod";
import type { Gesture } from "./conversation.js";

export type Vocabulary = Record<string, z.ZodType<Gesture[]>>;

export function verb<Shape extends z.ZodRawShape>(
  shape: Shape,
  toGestures: (args: z.infer<z.ZodObject<Shape>>) => Gesture | Gesture[],
): z.ZodType<Gesture[]> {
  return z.object(shape).transform((args) => [toGestures(args)].flat());
}

export function translate(vocabulary: Vocabulary, name: unknown, args: unknown): Gesture[] {
  const entry = knows(vocabulary, name) ? vocabulary[name] : undefined;
  if (!entry) return malformed(`There is no action ${JSON.stringify(name)}.`);
  const { data, error } = entry.safeParse(args ?? {});
  return data ?? malformed(`The arguments of ${name} are wrong:\n${z.prettifyError(error)}`);
}

export function knows(vocabulary: Vocabulary, name: unknown): name is string {
  return typeof name === "string" && Object.hasOwn(vocabulary, name);
}

export function malformed(problem: string): Gesture[] {
  return [{ type: "malformed", problem }];
}

export const direction = z.enum(["up", "down", "left", "right"]);

/** The scroll that brings more of that side into view. */
export function towards(side: z.infer<typeof direction>, distance: number): { dx: number; dy: number } {
  const signed = side === "up" || side === "left" ? -distance : distance;
  return side === "up" || side === "down" ? { dx: 0, dy: signed } : { dx: signed, dy: 0 };
}

/** Models end a text with a line break to mean the Enter key. */
export function typing(text: string, thenEnter = false): Gesture[] {
  const words = text.replace(/\n$/, "");
  const enter: Gesture[] = thenEnter || words !== text ? [{ type: "key", keys: "Enter" }] : [];
  return words ? [{ type: "type", text: words }, ...enter] : enter;
}
