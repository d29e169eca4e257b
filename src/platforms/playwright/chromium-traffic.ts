// A Chromium page's requests, as its protocol reports them.
import type { CDPSession, Page } from "playwright-core";
import type { Write } from "../../core/executor.js";
import type { Traffic } from "./traffic.js";

interface Answer {
  status: number;
  /** `requestTime` is in seconds on the browser's own clock, and `sendStart` in milliseconds from then. */
  timing?: { requestTime: number; sendStart: number };
}

/** A request that is answered only after so many later ones have gone out is taken to have been sent once. */
const MAX_REMEMBERED = 2000;
/** A remote browser's clock may be ahead. Its events are then dated by their arrival, less what they may have taken. */
const TRANSIT_MS = 50;
const EPOCHS_KEPT = 16;

export function reportTraffic(session: CDPSession, page: Page, mainFrame: string, traffic: Traffic): void {
  const statusOf = watchForResends(session);
  session.on("Network.requestWillBeSent", ({ requestId, request, type = "Other", frameId, redirectResponse }) => {
    if (redirectResponse) traffic.answered(requestId, statusOf(redirectResponse));
    const { method, url, postData: body } = request;
    const isNavigation = type === "Document" && frameId === mainFrame;
    traffic.sent(requestId, { method, url, body, type: type.toLowerCase() }, isNavigation, page);
  });
  session.on("Network.responseReceived", ({ requestId, response }) => traffic.answered(requestId, statusOf(response)));
  session.on("Network.loadingFailed", ({ requestId }) => traffic.answered(requestId, "lost"));
  session.on("Network.webSocketFrameSent", () => traffic.spoke(page.url()));
}

/**
 * Chromium sends any request again if a connection that it has used before closes with no answer. It has no switch for
 * that, and no event. But it reports the headers of the first try as they go out, and the timing of the last. So a
 * request that went out after we had heard of its going out has gone out twice.
 */
function watchForResends(session: CDPSession): (answer: Answer) => Write["status"] {
  /** By `requestTime`, since a redirect keeps its request's id. */
  const heardAt = new Map<number, number>();
  /** When the browser's clock began. A busy machine may pause between its two readings, which makes one too late. */
  let epochsMs: number[] = [];
  session.on("Network.requestWillBeSent", ({ timestamp, wallTime }) => {
    const now = nowMs();
    const happenedAt = wallTime * 1000 > now ? now - TRANSIT_MS : wallTime * 1000;
    epochsMs = [happenedAt - timestamp * 1000, ...epochsMs].slice(0, EPOCHS_KEPT);
  });
  session.on("Network.requestWillBeSentExtraInfo", ({ connectTiming: { requestTime } }) => {
    heardAt.set(requestTime, nowMs());
    if (heardAt.size > MAX_REMEMBERED) heardAt.delete(heardAt.keys().next().value as number);
  });
  return ({ status, timing }) => {
    const heard = timing && heardAt.get(timing.requestTime);
    if (!timing || !heard) return status;
    const firstTryByMs = heard - Math.min(...epochsMs) - timing.requestTime * 1000;
    return firstTryByMs > 0 && timing.sendStart > firstTryByMs ? "resent" : status;
  };
}

function nowMs(): number {
  return Number(Temporal.Now.instant().epochNanoseconds) / 1e6;
}
