// The adb calls of each step of a replay, on the stand-in phone. It fails if a step takes more than one of each kind.
import assert from "node:assert/strict";
import { android } from "preact-sdk/android";
import { contactsApp } from "../test/android/apps.js";
import { Phone } from "../test/android/phone.js";
import { mover } from "../test/android/task.js";

const app = contactsApp();
const phone = await Phone.with(app);
const move = mover(android({ adbPath: phone.adbPath, grpc: false }), app);

async function count(label: string, name: string, names?: string[]): Promise<number[]> {
  phone.calls.length = 0;
  const { status, mode } = await move(name, "2 Low Rd", names);
  assert.deepEqual([status, mode], ["succeeded", "replay"]);
  const commands = phone.calls.flatMap(([program, ...args]) => (program === "adb" ? args.slice(3).slice(-1) : []));
  const kinds = commands.map((command) => (/^uiautomator/.test(command) ? "R" : /^{ input/.test(command) ? "I" : "o"));
  console.log(`${label}: ${phone.trips("uiautomator")} tree reads, ${phone.trips("input")} inputs: ${kinds.join("")}`);
  return kinds
    .join("")
    .split("I")
    .map((between) => between.replaceAll("o", "").length);
}

try {
  await move("Ann", "1 High St");
  phone.dumpMs = 1000;
  console.log("In order, R is a tree read, I an input call and o a call that opens the app.");
  const reads = await count("4 steps", "Cy");
  assert.deepEqual(reads, [1, 1, 1, 1, 1], "one read to begin with, and then one input and one read a step");
  await count(
    "4 steps, the row 11th of 12 with 6 in view",
    "Dee 10",
    Array.from({ length: 12 }, (_, row) => `Dee ${row}`),
  );
} finally {
  phone.close();
}
