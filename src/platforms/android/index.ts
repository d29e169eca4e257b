/**
 * Android phones and emulators, through adb.
 * @module preact-sdk/android
 */
import { check } from "../../core/options.js";
import { type AndroidOptions, androidOptionsSchema, Device } from "./device.js";
import { AndroidExecutor } from "./executor.js";

/** An executor for one device. It installs nothing on it, and reaches it only when first used. */
export function android(options: AndroidOptions = {}): AndroidExecutor {
  return new AndroidExecutor(new Device(check(androidOptionsSchema, options, "options for android")));
}

export type { GrpcEndpoint } from "./emulator-discovery.js";
export { type AndroidWorld, type AndroidWorldOptions, type AndroidWorldTask, androidWorld } from "./world.js";
export type { AndroidExecutor, AndroidOptions };
