// The browser's own alert, confirm and prompt boxes stop the page, so what lies behind one is told beforehand.
import type { Screen } from "../../../core/screen.js";
import { intercept } from "./activity.js";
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
      void tell({ is: "answer", accepts: answer !== false && answer !== null, text });
      return answer;
    });
  }
}
