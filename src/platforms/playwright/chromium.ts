// The fast way to a Chromium page: one protocol session for calls, input and requests, so that they stay in order.
/// <reference path="./page-script.d.ts" />

import { setTimeout as sleep } from "node:timers/promises";
import pageScript from "virtual:page-script";
import type { Page } from "playwright-core";
import { type Channel, caller, dispatch, ignoreClosed } from "./channel.js";
import { reportTraffic } from "./chromium-traffic.js";
import { FIND_API } from "./protocol.js";
import type { Traffic } from "./traffic.js";

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const UNBUFFERED = { maxTotalBufferSize: 0, maxResourceBufferSize: 0 };
const DISPATCH = `function (call) { return (${dispatch})(this, call); }`;

export async function chromiumChannel(page: Page, traffic: Traffic): Promise<Channel> {
  const session = await page.context().newCDPSession(page);
  const [{ frameTree }] = await Promise.all([
    session.send("Page.getFrameTree"),
    session.send("Page.enable"),
    session.send("Network.enable", UNBUFFERED),
  ]);
  const mainFrame = frameTree.frame.id;
  reportTraffic(session, page, mainFrame, traffic);

  const evaluate = async (expression: string): Promise<string | undefined> =>
    unwrap(await session.send("Runtime.evaluate", { expression })).objectId;
  const { call, forget } = caller(
    async () => (await evaluate(FIND_API)) ?? (await evaluate(`${pageScript};${FIND_API}`)),
    async (objectId, value) => {
      const request = {
        objectId,
        functionDeclaration: DISPATCH,
        arguments: [{ value }],
        awaitPromise: true,
        returnByValue: true,
      };
      return unwrap(await session.send("Runtime.callFunctionOn", request)).value;
    },
  );
  // A document that we open is reported twice, and the second report would throw away a good handle.
  let loader: string | undefined;
  const arrive = (loaderId: string | undefined): void => {
    if (loaderId && loaderId !== loader) forget();
    loader = loaderId ?? loader;
  };
  session.on("Page.frameNavigated", ({ frame }) => frame.id === mainFrame && arrive(frame.loaderId));

  return {
    call,
    async open(url): Promise<void> {
      const { errorText, loaderId } = await session.send("Page.navigate", { url });
      if (errorText && !/RESPONSE_CODE_FAILURE/.test(errorText)) throw new Error(`${errorText} at ${url}`);
      arrive(loaderId);
    },
    async click({ x, y }, { button = "left", count = 1, modifiers = [], holdMs = 0 }): Promise<void> {
      const common = { x, y, modifiers: modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0) };
      // The browser keeps input in order, so no event has to wait for the one before.
      const sent = [session.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...common })];
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        sent.push(
          session.send("Input.dispatchMouseEvent", {
            type: "mousePressed",
            ...common,
            button,
            buttons: BUTTON_BITS[button],
            clickCount,
          }),
        );
        if (holdMs > 0) await Promise.all([...sent, sleep(holdMs)]);
        sent.push(session.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...common, button, clickCount }));
      }
      await Promise.all(sent);
    },
    async insertText(text): Promise<void> {
      await session.send("Input.insertText", { text });
    },
    async capture(): Promise<Buffer> {
      return Buffer.from((await session.send("Page.captureScreenshot", { optimizeForSpeed: true })).data, "base64");
    },
    async follow(frame): Promise<void> {
      // Only a frame in another process has a session of its own.
      const own = await page
        .context()
        .newCDPSession(frame)
        .catch(() => undefined);
      if (own) reportTraffic(own, page, "", traffic);
      await own?.send("Network.enable", UNBUFFERED);
    },
    close: () => session.detach().catch(ignoreClosed),
  };
}

function unwrap<Result>(reply: {
  result: Result;
  exceptionDetails?: { text: string; exception?: { description?: string } };
}): Result {
  const { result, exceptionDetails } = reply;
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result;
}
