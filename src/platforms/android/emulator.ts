// The emulator's gRPC service: touches, pictures, the clipboard and snapshots. It has no element tree.
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Metadata } from "@grpc/grpc-js";
import type { MessageTypeDefinition, PackageDefinition } from "@grpc/proto-loader";
import * as z from "zod";
import { missingPackages, PreactError } from "../../core/errors.js";
import type { GrpcEndpoint } from "./emulator-discovery.js";
import type { Stroke } from "./gestures.js";

const field = (id: number, type: string, rule?: string): { id: number; type: string; rule?: string } => ({
  id,
  type,
  rule,
});

/** Only the fields that are used. An empty `ImageFormat` asks for a PNG of the whole display. */
const MESSAGES = {
  Empty: { fields: {} },
  Touch: { fields: { x: field(1, "int32"), y: field(2, "int32"), pressure: field(4, "int32") } },
  TouchEvent: { fields: { touches: field(1, "Touch", "repeated") } },
  Image: { fields: { image: field(4, "bytes") } },
  ClipData: { fields: { text: field(1, "string") } },
  SnapshotPackage: { fields: { id: field(1, "string"), success: field(3, "bool"), err: field(4, "bytes") } },
};

const METHODS = {
  getStatus: ["EmulatorController", "Empty", "Empty"],
  sendTouch: ["EmulatorController", "TouchEvent", "Empty"],
  getScreenshot: ["EmulatorController", "Empty", "Image"],
  getClipboard: ["EmulatorController", "Empty", "ClipData"],
  setClipboard: ["EmulatorController", "ClipData", "Empty"],
  SaveSnapshot: ["SnapshotService", "SnapshotPackage", "SnapshotPackage"],
  LoadSnapshot: ["SnapshotService", "SnapshotPackage", "SnapshotPackage"],
} as const;

const replySchema = z
  .object({ image: z.instanceof(Uint8Array), text: z.string(), success: z.boolean(), err: z.instanceof(Uint8Array) })
  .partial();

const CALL_MS = 10_000;
const SNAPSHOT_MS = 120_000;
const FRAME_MS = 16;
/** A finger that rests before it lifts flings nothing. */
const REST_MS = 100;
/** The clipboard reaches the guest a moment after the call returns. */
const CLIPBOARD_MS = 200;

export class Emulator {
  readonly #client: Client;
  readonly #metadata: Metadata;
  readonly #types: PackageDefinition;

  static async connect({ address, token }: GrpcEndpoint): Promise<Emulator> {
    const [grpc, loader] = await Promise.all([import("@grpc/grpc-js"), import("@grpc/proto-loader")]).catch(
      missingPackages("The emulator's gRPC service", "@grpc/grpc-js", "@grpc/proto-loader"),
    );
    const options = { "grpc.max_receive_message_length": -1, "grpc.enable_retries": 0, "grpc.enable_http_proxy": 0 };
    const metadata = new grpc.Metadata();
    if (token) metadata.set("authorization", `Bearer ${token}`);
    const client = new grpc.Client(address, grpc.credentials.createInsecure(), options);
    const emulator = new Emulator(client, metadata, loader.fromJSON({ nested: MESSAGES }));
    await emulator.#call("getStatus", {}).catch((error) => {
      emulator.close();
      throw error;
    });
    return emulator;
  }

  private constructor(client: Client, metadata: Metadata, types: PackageDefinition) {
    this.#client = client;
    this.#metadata = metadata;
    this.#types = types;
  }

  async stroke({ from, to, ms }: Stroke, signal?: AbortSignal): Promise<void> {
    const send = async (share: number, pressure: number): Promise<void> => {
      const along = (start: number, end: number): number => Math.round(start + share * (end - start));
      await this.#call("sendTouch", { touches: [{ x: along(from.x, to.x), y: along(from.y, to.y), pressure }] });
    };
    const frames = from === to ? 0 : Math.ceil(ms / FRAME_MS);
    let share = 0;
    try {
      await send(share, 1);
      for (let frame = 1; frame <= frames; frame++) {
        await sleep(FRAME_MS, undefined, { signal });
        share = frame / frames;
        await send(share, 1);
      }
      if (ms) await sleep(frames ? REST_MS : ms, undefined, { signal });
    } finally {
      // A finger that is not lifted stays down for two minutes.
      await send(share, 0);
    }
  }

  async screenshot(): Promise<Uint8Array | undefined> {
    return (await this.#call("getScreenshot", {})).image;
  }

  /** Holds the text on the clipboard while `paste` runs, and then puts back what was there. */
  async withClipboard(text: string, paste: () => Promise<unknown>): Promise<void> {
    const { text: former = "" } = await this.#call("getClipboard", {});
    try {
      await this.#call("setClipboard", { text });
      await sleep(CLIPBOARD_MS);
      await paste();
    } finally {
      await this.#call("setClipboard", { text: former });
    }
  }

  async snapshot(method: "SaveSnapshot" | "LoadSnapshot", id: string): Promise<void> {
    const { success, err = new Uint8Array() } = await this.#call(method, { id }, SNAPSHOT_MS);
    if (success) return;
    const cause = Buffer.from(err).toString();
    throw new PreactError("reset_failed", `${method} failed for "${id}": ${cause}. Check the emulator's snapshots.`);
  }

  close(): void {
    this.#client.close();
  }

  #call(method: keyof typeof METHODS, request: object, ms = CALL_MS): Promise<z.infer<typeof replySchema>> {
    const [service, sent, received] = METHODS[method];
    const type = (name: string): MessageTypeDefinition<object, object> => this.#types[name] as never;
    return new Promise((resolve, reject) => {
      this.#client.makeUnaryRequest(
        `/android.emulation.control.${service}/${method}`,
        type(sent).serialize,
        (bytes) => replySchema.parse(type(received).deserialize(bytes)),
        request,
        this.#metadata,
        { deadline: Date.now() + ms },
        (error, reply = {}) => {
          if (!error) return resolve(reply);
          const advice = "Check its gRPC port and token, or pass grpc: false.";
          reject(new PreactError("executor_failed", `The emulator failed at ${method}: ${error.message}. ${advice}`));
        },
      );
    });
  }
}
