// A device, by the best route that it offers for each kind of call.
import * as z from "zod";
import type { Action } from "../../core/action.js";
import { Missed, PreactError } from "../../core/errors.js";
import { isPassword } from "../../core/locate/roles.js";
import type { Point, ScreenElement } from "../../core/screen.js";
import { Adb } from "./adb.js";
import { dumps, readTree } from "./dump.js";
import { Emulator } from "./emulator.js";
import { discover, type GrpcEndpoint } from "./emulator-discovery.js";
import { commandFor, type Stroke, touch } from "./gestures.js";
import { Hints } from "./hints.js";
import { CLOSE_KEYBOARD, clearing, isTypable, pressing, typing, untypable } from "./keyboard.js";
import { type Look, lookOf } from "./look.js";
import { TreeServer } from "./tree-server.js";

export interface AndroidOptions {
  /** Default: `ANDROID_SERIAL`, else the only device. */
  serial?: string;
  /** Default: `adb` on the PATH. */
  adbPath?: string;
  /** The emulator's gRPC service. Default: used if it is found and answers. */
  grpc?: GrpcEndpoint | false;
  /**
   * Installs and starts a resident tree server, from the `apks` folder of `appium-uiautomator2-server`. Until `close`,
   * anyone on the device's network can control the device through it.
   */
  treeServer?: { apks: string };
}

const name = z.string().min(1);

export const androidOptionsSchema = z
  .strictObject({
    serial: name,
    adbPath: name,
    grpc: z.union([z.literal(false), z.strictObject({ address: name, token: name.optional() })]),
    treeServer: z.strictObject({ apks: name }),
  })
  .partial();

/** An element of the latest look, and where to touch it. */
export interface Aimed {
  element: ScreenElement;
  point: Point;
}

type Typed = Extract<Action, { text: string }>;

const PNG_MARK = "PNG";

export class Device {
  readonly adb: Adb;
  readonly hints = new Hints();
  readonly #grpc: AndroidOptions["grpc"];
  readonly #server?: TreeServer;
  #emulator?: Promise<Emulator | undefined>;
  #look?: Look;
  #looks = 0;
  #reading: Promise<unknown> = Promise.resolve();

  constructor({ serial, adbPath, grpc, treeServer }: AndroidOptions) {
    this.adb = new Adb(adbPath, serial);
    this.#grpc = grpc;
    this.#server = treeServer && new TreeServer(this.adb, treeServer.apks);
  }

  /** One at a time, since a second dump would kill the first. */
  look(): Promise<Look> {
    const server = this.#server;
    const read = async (): Promise<Look> => {
      this.#look = undefined;
      const { hierarchy, facts } = await readTree(this.adb, server ? (ms) => server.read(ms) : dumps(this.adb));
      this.#look = lookOf(hierarchy, facts, `a${++this.#looks}`, this.hints);
      return this.#look;
    };
    const look = this.#reading.then(read, read);
    this.#reading = look;
    return look;
  }

  async lastLook(): Promise<Look> {
    return this.#look ?? this.look();
  }

  element(ref: string): Aimed {
    const element = this.#look?.screen.elements.find((each) => each.ref === ref);
    const point = this.#look?.grips.get(ref);
    if (element && point) return { element, point };
    throw new Missed(`The screen has no element ${ref}. Refs last until the next observe.`);
  }

  async stroke(strokes: Stroke[], signal?: AbortSignal): Promise<void> {
    const emulator = this.#look?.isNative ? await this.emulator() : undefined;
    if (!emulator) await this.adb.shell(strokes.map(commandFor), signal);
    else for (const stroke of strokes) await emulator.stroke(stroke, signal);
  }

  /** The keyboard is closed after it, since the tree lists what the keyboard covers. */
  async fill({ element: field, point }: Aimed, typed: Typed, signal?: AbortSignal): Promise<void> {
    const { text } = typed;
    const focus = commandFor(touch(point));
    if (this.#canSet(text)) {
      await this.adb.shell([focus], signal);
      await this.#server?.setText(text);
      await this.adb.shell([CLOSE_KEYBOARD], signal);
    } else {
      await this.#enter(field, typed, [focus, ...clearing(field.value ?? "")], [CLOSE_KEYBOARD], signal);
    }
  }

  async type(typed: Typed, signal?: AbortSignal): Promise<void> {
    const { text } = typed;
    const field = (await this.lastLook()).screen.elements.findLast(({ focused }) => focused);
    if (field?.value === "" && !isTypable(text) && this.#canSet(text)) await this.#server?.setText(text);
    else if (text) await this.#enter(field, typed, [], [], signal);
  }

  async screenshot(): Promise<Uint8Array> {
    const emulator = this.#look?.isNative ? await this.emulator() : undefined;
    const png = emulator ? await emulator.screenshot() : (await this.adb.run(["exec-out", "screencap -p"])).stdout;
    if (png && Buffer.from(png.subarray(1, 4)).toString() === PNG_MARK) return png;
    throw new PreactError(
      "executor_failed",
      "The device gave no picture. Turn its screen on, or leave the secure window.",
    );
  }

  /** One that was asked for must answer. One that was only found is done without. */
  emulator(): Promise<Emulator | undefined> {
    const connect = async (): Promise<Emulator | undefined> => {
      if (this.#grpc !== undefined) return this.#grpc ? Emulator.connect(this.#grpc) : undefined;
      const found = await discover(await this.adb.serial());
      return found && Emulator.connect(found).catch(() => undefined);
    };
    this.#emulator ??= connect().catch((error) => {
      this.#emulator = undefined;
      throw error;
    });
    return this.#emulator;
  }

  async close(): Promise<void> {
    (await this.#emulator?.catch(() => undefined))?.close();
    this.#emulator = undefined;
    await this.#reading.catch(() => {});
    await this.#server?.stop();
  }

  /** The tree server takes a closing backslash and "n" for Enter. */
  #canSet(text: string): boolean {
    return this.#server !== undefined && !text.endsWith("\\n");
  }

  async #enter(
    field: ScreenElement | undefined,
    { text, isSecret }: Typed,
    before: string[],
    after: string[],
    signal?: AbortSignal,
  ): Promise<unknown> {
    if (isTypable(text)) return this.adb.shell([...before, ...typing(text), ...after], signal);
    // The host and the keyboard's history may keep a copy of the clipboard, so a secret is never put there.
    const emulator = field && !isSecret && !isPassword(field) && (await this.emulator());
    if (!emulator) throw untypable();
    return emulator.withClipboard(text, () => this.adb.shell([...before, pressing("Paste"), ...after], signal));
  }
}
