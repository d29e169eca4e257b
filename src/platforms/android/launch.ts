// Opening an app or a URL. `am` reports its failures in words, and exits with 0.
import { isUrl } from "../../core/apps.js";
import { PreactError } from "../../core/errors.js";
import { type Adb, sh } from "./adb.js";

const COMPONENT = /^[a-z][\w.]*\/[\w.$]+$/im;
const PACKAGE = /^[a-z][\w.]*$/i;

/** An app is started afresh, since it would otherwise resume wherever it was left. Its data stays. */
export async function launch(adb: Adb, target: string, signal?: AbortSignal): Promise<void> {
  const ask = async (command: string): Promise<string> => (await adb.ask(command, signal)).text;
  const fail = (cause: string): never => {
    const advice = "Give an installed package (`adb shell pm list packages`), PACKAGE/ACTIVITY or a URL.";
    throw new PreactError("executor_failed", `${target} could not be opened: ${cause}. ${advice}`);
  };
  const intent = async (): Promise<string> => {
    if (isUrl(target)) return sh`-a android.intent.action.VIEW -d ${target}`;
    const found = PACKAGE.test(target)
      ? await ask(
          sh`cmd package resolve-activity --brief -a android.intent.action.MAIN -c android.intent.category.LAUNCHER ${target}`,
        )
      : target;
    return sh`-S -n ${COMPONENT.exec(found)?.[0] ?? fail("the device has no such app")}`;
  };
  const complaint = /^(Error:|Security exception|\S*Exception\b).*/m.exec(await ask(`am start -W ${await intent()}`));
  if (complaint) fail(complaint[0]);
}
