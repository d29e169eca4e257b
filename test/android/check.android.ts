// The command that checks real hardware, on the stand-in phone.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { conformanceApp } from "./apps.js";
import { Phone } from "./phone.js";

test("the check passes with a phone, and says what is wrong without one", async () => {
  const phone = Object.assign(await Phone.with(conformanceApp()), { devices: "stand-in\tdevice\n" });
  onTestFinished(() => phone.close());
  const env = { PATH: `${phone.folder}:${process.env.PATH}` };
  const check = () =>
    promisify(execFile)(process.execPath, ["--import=tsx", "scripts/check-android.ts", "com.example"], { env });
  expect((await check()).stdout.match(/^ok/gm)).toHaveLength(8);
  phone.devices = "";
  await expect(check()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("No Android device") });
});
