import { INBOX, type Note, type Wish } from "../protocol.js";

/** Sends at once, so a note arrives even if the page then blocks or leaves. Gives a wish if the page is being recorded. */
export async function tell(note: Note): Promise<Wish | undefined> {
  const inbox: ((json: string) => Promise<Wish | undefined>) | undefined = Reflect.get(globalThis, INBOX);
  return inbox?.(JSON.stringify(note)).catch(() => undefined);
}
