// The way to a page in any browser, through Playwright's own calls.
/// <reference path="./page-script.d.ts" />
import pageScript from "virtual:page-script";
import type { Frame, JSHandle, Page, Request, Response, WebSocket } from "playwright-core";
import { type Channel, caller, dispatch } from "./channel.js";
import { FIND_API, type PageApi } from "./protocol.js";
import type { Traffic } from "./traffic.js";

export async function portableChannel(page: Page, traffic: Traffic): Promise<Channel> {
  const isNavigation = (request: Request): boolean =>
    request.isNavigationRequest() && request.frame() === page.mainFrame();
  const onRequest = (request: Request): void => {
    const seen = {
      method: request.method(),
      url: request.url(),
      body: request.postData() ?? undefined,
      type: request.resourceType(),
    };
    traffic.sent(request, seen, isNavigation(request), page);
  };
  const onResponse = (response: Response): void => traffic.answered(response.request(), response.status());
  const onFailure = (request: Request): void => traffic.answered(request, "lost");
  const onSocket = (socket: WebSocket): void => void socket.on("framesent", () => traffic.spoke(page.url()));
  page.on("request", onRequest).on("response", onResponse).on("requestfailed", onFailure).on("websocket", onSocket);

  return {
    call: frameCaller(page.mainFrame()),
    async open(url): Promise<void> {
      await page.goto(url, { waitUntil: "commit" });
    },
    async click({ x, y }, { button, count, modifiers = [], holdMs }): Promise<void> {
      for (const key of modifiers) await page.keyboard.down(key);
      await page.mouse.click(x, y, { button, clickCount: count, delay: holdMs });
      for (const key of modifiers) await page.keyboard.up(key);
    },
    insertText: (text) => page.keyboard.insertText(text),
    async close(): Promise<void> {
      page
        .off("request", onRequest)
        .off("response", onResponse)
        .off("requestfailed", onFailure)
        .off("websocket", onSocket);
    },
  };
}

export function frameCaller(frame: Frame): Channel["call"] {
  return caller(
    (): Promise<JSHandle<PageApi>> => frame.evaluateHandle(`${pageScript};${FIND_API}`),
    (handle, value) => handle.evaluate(dispatch, value),
  ).call;
}
