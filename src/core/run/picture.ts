import { messageOf } from "../errors.js";
import { coveredScreenshot } from "../model/screenshot.js";
import type { Attempt } from "./attempt.js";

/** Shows the host the screen after a step, if it asked to see. A picture that cannot be taken does not stop the run. */
export async function sendPicture({ run, isRehearsal }: Attempt): Promise<void> {
  if (!run.options.pictures || isRehearsal) return;
  try {
    const png = await coveredScreenshot(run);
    if (png) run.emit("picture", { png });
  } catch (error) {
    run.notes.push(`A picture could not be taken: ${messageOf(error)}`);
  }
}
