import { expect, onTestFinished, test } from "vitest";
import { android } from "../../src/platforms/android/index.js";
import { findOne } from "../../src/testing/scripted-doer.js";
import { conformanceApp } from "./apps.js";
import { Phone } from "./phone.js";

test("a dump that hangs is given up, and so is an empty one, for the next", async () => {
  const phone = await Phone.with(conformanceApp());
  onTestFinished(() => phone.close());
  phone.dumps = [phone.xml().replace("old text", "too late"), '<hierarchy rotation="0"></hierarchy>'];
  phone.intercept = () => void Object.assign(phone, { dumpMs: phone.dumps.length === 2 ? 15_000 : 0 });
  const screen = await android({ adbPath: phone.adbPath, grpc: false }).observe();
  expect([findOne(screen, "Name").value, phone.trips("uiautomator")]).toEqual(["old text", 3]);
});
