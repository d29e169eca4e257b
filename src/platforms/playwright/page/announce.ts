// What Node must hear of as it happens: the browser's own boxes, which stop the page, and windows on their way.
import type { Screen } from "../../../core/screen.js";
import { intercept } from "./natives.js";
import { tell } from "./tell.js";

export function announceBoxes(look: () => Screen): void {
  for (const type of ["alert", "confirm", "prompt"] as const) {
    intercept(globalThis, type, (call, args) => {
      void tell({
        is: "box",
        box: { type, message: String(args[0] ?? ""), text: String(args[1] ?? "") },
        screen: look(),
      });
      const answer = call(...args);
      const text = typeof answer === "string" ? answer : undefined;
      if (type !== "alert") void tell({ is: "answer", accepts: answer !== false && answer !== null, text });
      return answer;
    });
  }
}

export function announceWindows(): void {
  const names = new Set<unknown>(["_self", "_top", "_parent"]);
  intercept(globalThis, "open", (call, args) => {
    const name = args[1] || "_blank";
    if (!names.has(name) && !Reflect.has(frames, String(name))) void tell({ is: "opening" });
    if (name !== "_blank") names.add(name);
    return call(...args);
  });
  const onDefault = (event: Event): void => {
    const selector = event.type === "click" ? "a[href^='/'], a[href^=http], a[href]:not([href*=':'])" : "form";
    const opener = event.composedPath().find((node) => (node as Element).matches?.(selector)) as Element | undefined;
    const isNew = opener?.matches("[target=_blank]:not([download])");
    if (isNew && !event.defaultPrevented) void tell({ is: "opening" });
  };
  for (const type of ["click", "submit"]) addEventListener(type, onDefault);
}
