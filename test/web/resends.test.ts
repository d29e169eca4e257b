import { EventEmitter } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { reportTraffic } from "../../src/platforms/playwright/chromium-traffic.js";
import { Traffic } from "../../src/platforms/playwright/traffic.js";

afterEach(() => vi.restoreAllMocks());

const EPOCH_MS = 1e12;
const LATENCY_MS = 2;

/** One POST, made at 5 s on the browser's clock. `tries` are the times of its sending, in milliseconds from then. */
function statusOf(aheadMs, tries) {
  const [session, traffic] = [new EventEmitter(), new Traffic()];
  reportTraffic(session as never, {} as never, "main", traffic);
  const emit = (ms, name, event) => {
    const heardAt = Temporal.Instant.fromEpochMilliseconds(EPOCH_MS + 5000 + ms + LATENCY_MS);
    vi.spyOn(Temporal.Now, "instant").mockReturnValue(heardAt);
    session.emit(`Network.${name}`, { requestId: "1", ...event });
  };
  const request = { method: "POST", url: "http://127.0.0.1/save" };
  emit(0, "requestWillBeSent", { request, timestamp: 5, wallTime: (EPOCH_MS + 5000 + aheadMs) / 1000 });
  emit(tries[0], "requestWillBeSentExtraInfo", { connectTiming: { requestTime: 5 } });
  const sendStart = tries.at(-1);
  emit(sendStart + 10, "responseReceived", { response: { status: 200, timing: { requestTime: 5, sendStart } } });
  return traffic.writes[0].status;
}

test.each([-60_000, -30, 0, 30, 60_000])(
  "a slow connection is no resend if the browser's clock is %i ms ahead",
  (ms) => {
    expect([statusOf(ms, [80]), statusOf(ms, [1500])]).toEqual([200, 200]);
  },
);

test.each([-30, 0, 30, 60_000])("a second try is seen if the browser's clock is %i ms ahead", (ms) => {
  expect(statusOf(ms, [1, 500])).toBe("resent");
});
