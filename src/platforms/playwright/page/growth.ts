// A list that grows as its page scrolls looks like any other. Only scrolling tells, so that is tried wherever the app
// listens for it.

import { isElement, lineageOf } from "./dom.js";
import { frames } from "./motion.js";
import { intercept } from "./natives.js";
import { listOf } from "./scrolls.js";

/** How an app can learn that it has been scrolled. */
interface Senses {
  listenedTo: WeakSet<object>;
  /** It has asked to be told when something comes into view, or it was running before anyone could see it ask. */
  watchesView: boolean;
}

/** On the window, since a frame is read by the script of the page around it. */
const SENSES = Symbol.for("preact-sdk.senses");
/** Pictures and links are watched so as to fetch them early. */
const FETCHED_EARLY = "img, video, iframe, a";
/** A list that is still growing by then is left to replay's own walk, which knows when to give up. */
const MAX_LOADING_MS = 5000;
/** The app hears of a scroll with the first frame, and has reacted to what came into view by the second. */
const FRAMES_TO_REACT = 2;
/** Other digits may be all that tells two records apart. */
const CLOCK = /:\d\d|\d{1,2} ?(s|secs?|seconds?)\b/g;

/** For each scroller, how its list stood when it was last seen to have all its rows. */
const loaded = new WeakMap<Element, string>();
const endless = new WeakSet<Element>();

export function noteSenses(): void {
  const senses: Senses = { listenedTo: new WeakSet(), watchesView: document.readyState !== "loading" };
  Object.defineProperty(globalThis, SENSES, { value: senses });
  intercept(EventTarget.prototype, "addEventListener", (call, args, target = globalThis) => {
    // React captures every kind of event at its root, whether or not the app wants it.
    const isBlanket = target === document && args[2] === true;
    if ((args[0] === "scroll" || args[0] === "scrollend") && !isBlanket) senses.listenedTo.add(target ?? globalThis);
    return call(...args);
  });
  intercept(IntersectionObserver.prototype, "observe", (call, args) => {
    call(...args);
    senses.watchesView ||= !(args[0] as Element).matches(FETCHED_EARLY);
  });
}

/** Whether `loadRest` has given up on the row's list. */
export function isEndless(row: HTMLElement): boolean {
  return endless.has(listOf(row));
}

/** Scrolls to the end until the row's list stops growing, and back. Nothing if there is no need. */
export function loadRest(row: HTMLElement, isLoading: () => boolean): Promise<void> | undefined {
  const list = listOf(row);
  const scroller = scrollerAround(list);
  const holder = row.parentElement ?? list;
  if (!scroller || !isSensed(scroller) || loaded.get(scroller) === gistOf(holder, row)) return undefined;
  return scrollToEnd(list, scroller, isLoading).then(() => void loaded.set(scroller, gistOf(holder, row)));
}

/** Tells one set of rows from another, whatever has opened in the step's own row, and whatever a clock shows. */
function gistOf({ childElementCount, firstElementChild, lastElementChild }: Element, row: Element): string {
  const ends = [firstElementChild, lastElementChild].map((each) => (each === row ? "" : each?.textContent));
  return childElementCount + ends.join().replace(CLOCK, "");
}

async function scrollToEnd(list: HTMLElement, scroller: Element, isLoading: () => boolean): Promise<void> {
  const { scrollTop } = scroller;
  const deadline = performance.now() + MAX_LOADING_MS;
  const pauseAt = async (top: number): Promise<void> => {
    scroller.scrollTo({ top, behavior: "instant" });
    do await frames(FRAMES_TO_REACT);
    while (isLoading() && performance.now() < deadline);
  };
  // Rows may be added in groups beside the list, or in place of their own placeholders.
  const sizeOf = (): number => scroller.scrollHeight + list.getElementsByTagName("*").length;
  let [size, hasGrown] = [sizeOf(), false];
  for (; performance.now() < deadline; [size, hasGrown] = [sizeOf(), true]) {
    // Some apps wait for the end of the list to show, and some for the end of the page, which may be far below it.
    const edge = scroller === list.ownerDocument.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
    const end = scroller.scrollTop + list.getBoundingClientRect().bottom - edge;
    if (scroller.scrollHeight - end > scroller.clientHeight) await pauseAt(end - scroller.clientHeight / 2);
    if (sizeOf() === size) await pauseAt(scroller.scrollHeight);
    if (sizeOf() === size) break;
    // The end has to go out of view before it can come into view again.
    await pauseAt(scroller.scrollTop - scroller.clientHeight);
  }
  if (performance.now() >= deadline && (hasGrown || isLoading())) endless.add(list);
  if (scroller.scrollTop === scrollTop) return;
  scroller.scrollTo({ top: scrollTop, behavior: "instant" });
  // A menu that opened before the app had heard of this scroll would be closed by it.
  await frames(FRAMES_TO_REACT);
}

/** Nothing for a list in a pop-up, which does not grow with the page and may close if that moves. */
function scrollerAround(list: HTMLElement): Element | undefined {
  const { body, documentElement, scrollingElement } = list.ownerDocument;
  for (const at of lineageOf(list).filter(isElement)) {
    if (at === documentElement) break;
    const { overflowY, position } = getComputedStyle(at);
    const isPage = at === body && getComputedStyle(documentElement).overflowY === "visible";
    if (/auto|scroll/.test(overflowY) && !isPage && at.scrollHeight > at.clientHeight) return at;
    if (position === "fixed" || (position === "absolute" && at.offsetHeight < innerHeight)) return undefined;
  }
  return scrollingElement ?? undefined;
}

function isSensed(scroller: Element): boolean {
  const { ownerDocument: owner } = scroller;
  const view = owner.defaultView as Window;
  const senses: Senses | undefined = Reflect.get(view, SENSES);
  if (!senses || senses.watchesView) return true;
  const targets = scroller === owner.scrollingElement ? [view, owner] : [scroller as HTMLElement];
  const isHeard = targets.some((each) => senses.listenedTo.has(each) || each.onscroll);
  return isHeard && scroller.scrollHeight > scroller.clientHeight;
}
