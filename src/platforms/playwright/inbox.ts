// Notes from pages. A page can write what it likes here, so each is checked.
/// <reference path="./page-script.d.ts" />
import pageScript from "virtual:page-script";
import type { BrowserContext, Frame } from "playwright-core";
import * as z from "zod";
import { actionSchema } from "../../core/action.js";
import { INBOX, type Note, type Wish } from "./protocol.js";

export type Reader = (note: Note, frame: Frame) => Wish | undefined;

const box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const screen = z.object({
  location: z.string(),
  size: box.pick({ width: true, height: true }),
  elements: z.array(z.looseObject({ ref: z.string(), role: z.string(), name: z.string(), box })),
});
/** Input only: no page gets a host's tool or an address into a skill. */
const action = actionSchema.refine(({ type }) => /^(click|fill|type|key|select|hover|drag|upload|read)$/.test(type));

const noteSchema: z.ZodType<Note> = z.discriminatedUnion("is", [
  z.object({
    is: z.literal("deed"),
    action,
    ref: z.string().optional(),
    before: screen,
    background: z.array(z.string()),
  }),
  z.object({ is: z.literal("amendment"), action, count: z.int().min(1).max(2) }),
  z.object({ is: z.literal("arrival"), isBack: z.boolean(), isLinked: z.boolean() }),
  z.object({ is: z.literal("leaving"), screen }),
  z.object({ is: z.literal(["following", "done", "opening"]) }),
  z.object({
    is: z.literal("box"),
    box: z.object({ type: z.string(), message: z.string(), text: z.string() }),
    screen,
  }),
  z.object({ is: z.literal("answer"), accepts: z.boolean(), text: z.string().optional() }),
]);

/** A context takes a binding only once, and keeps it. Both builds of the package share it. */
const READERS = Symbol.for(INBOX);

/** Puts the script into a context's pages, and reads their notes until the returned function is called. */
export async function readNotes(context: BrowserContext, reader: Reader): Promise<() => void> {
  if (!Reflect.has(context, READERS)) Reflect.set(context, READERS, openInbox(context));
  const readers: Set<Reader> = await Reflect.get(context, READERS);
  readers.add(reader);
  return () => void readers.delete(reader);
}

async function openInbox(context: BrowserContext): Promise<Set<Reader>> {
  const readers = new Set<Reader>();
  await context.exposeBinding(INBOX, ({ frame }, json: string) => {
    const note = noteSchema.parse(JSON.parse(json));
    return [...readers].map((reader) => reader(note, frame)).find(Boolean);
  });
  // For the whole context, so that it is in new windows and other origins' frames before their own scripts run.
  await context.addInitScript(pageScript);
  return readers;
}
