// The system's own pointer and keyboard.
import { setTimeout as sleep } from "node:timers/promises";
import type { InputSim } from "@crowecawcaw/xa11y";
import type { Input } from "../driver.js";

export async function perform(sim: InputSim, input: Input): Promise<void> {
  switch (input.type) {
    case "click": {
      const { x, y, button, count, modifiers = [], holdMs } = input;
      const held = modifiers.map(keyName);
      if (!holdMs) return sim.click([x, y], { button, count, held });
      await sim.moveTo([x, y]);
      try {
        for (const key of held) await sim.keyDown(key);
        await sim.mouseDown(button);
        await sleep(holdMs);
      } finally {
        await sim.mouseUp(button);
        for (const key of held) await sim.keyUp(key);
      }
      return;
    }
    case "move":
      return sim.moveTo([input.x, input.y]);
    case "drag":
      return sim.drag([input.x, input.y], [input.to.x, input.to.y]);
    case "wheel":
      return sim.scroll([input.x, input.y], input.dx, input.dy);
    case "key":
      return sim.chord(keyName(input.key), input.modifiers.map(keyName));
    case "text":
      for (const part of input.text.split(/([\n\t])/).filter(Boolean)) {
        await (part === "\n" ? sim.press("Enter") : part === "\t" ? sim.press("Tab") : sim.typeText(part));
      }
  }
}

function keyName(key: string): string {
  return key === "Control" ? "Ctrl" : key;
}
