import { apps } from "./apps.js";
import { arena } from "./arena.js";
import { pages } from "./pages.js";

/** Slow ones come early, so that the rest can make up for what they take. */
export const SUITES = [arena, pages, ...apps];
