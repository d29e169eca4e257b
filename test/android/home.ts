// A home screen for the stand-in phone, which shows from when its app is stopped until that is started again.
import type { Phone } from "./phone.js";

const LAUNCHER = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0"><node class="android.widget.FrameLayout" package="com.android.launcher3" enabled="true" bounds="[0,0][1080,2400]"><node class="android.widget.TextView" package="com.android.launcher3" text="Contacts" enabled="true" clickable="true" bounds="[0,2000][270,2300]"/></node></hierarchy>UI hierchary dumped to: /dev/tty\n`;

export function addHomeScreen(phone: Phone): void {
  let isHome = false;
  phone.intercept = ([program, verb]) => {
    if (program === "am") isHome = verb === "force-stop";
    if (!isHome) return undefined;
    return program === "uiautomator" ? LAUNCHER : program === "input" ? "" : undefined;
  };
}
