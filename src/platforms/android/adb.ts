// Reaching one device through the adb program.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { PreactError } from "../../core/errors.js";

export interface Limits {
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Reply {
  stdout: Buffer;
  /** Both streams. */
  text: string;
  /** Absent if time ran out. */
  status?: number;
}

const TIMEOUT_MS = 120_000;
const MAX_REPLY_BYTES = 64 * 2 ** 20;
const LOST = /^(adb: |error: )(.*: )?(device ('.*' )?not found|device offline|no devices|closed|protocol fault)/m;

/** A command for the device's shell, with each value quoted as one word. */
export function sh(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const quote = (value: string | number): string => `'${String(value).replaceAll("'", "'\\''")}'`;
  return String.raw({ raw: parts }, ...values.map(quote));
}

export class Adb {
  readonly #path: string;
  readonly #wanted: string | undefined;
  #serial?: string;

  constructor(path = "adb", serial = process.env.ANDROID_SERIAL || undefined) {
    this.#path = path;
    this.#wanted = serial;
  }

  /** Chosen once, so that no run moves to another phone when its own is unplugged. */
  async serial(): Promise<string> {
    this.#serial ??= chooseDevice(await this.#exec(["devices"], {}), this.#wanted);
    return this.#serial;
  }

  /** Throws if the device is out of reach. What the command itself made of it is in the reply. */
  async run(args: string[], limits: Limits = {}, input = ""): Promise<Reply> {
    const serial = await this.serial();
    const reply = await this.#exec(["-s", serial, ...args], limits, input);
    if (reply.status && /^(adb: |error: ).*unauthorized/m.test(reply.text)) throw unauthorized(serial);
    if (reply.status && LOST.test(reply.text)) throw offline(serial);
    // adb says nothing if the cable is pulled while a command runs.
    if (reply.status === 255 && !reply.text) chooseDevice(await this.#exec(["devices"], {}), serial, offline);
    return reply;
  }

  /**
   * Gives a command to the device's shell on its standard input, since any process of the host can list adb's arguments.
   * The braces keep a command that was cut short on its way from running at all.
   */
  ask(command: string, signal?: AbortSignal): Promise<Reply> {
    return this.run(["shell", "sh"], { signal }, `{ ${command}\n} </dev/null; exit\n`);
  }

  /** Runs commands until one fails, and never twice. The error quotes neither, since they may hold typed text. */
  async shell(commands: string[], signal?: AbortSignal): Promise<string> {
    const { status, text } = await this.ask(commands.join(" && "), signal);
    const exception = /\b(\w+Exception)\b/.exec(text)?.[1];
    if (status === 0 && !exception) return text;
    const cause = exception ?? (status === undefined ? "no answer" : `exit status ${status}`);
    const advice = exception === "SecurityException" ? "Allow input in its developer options." : "See `adb logcat`.";
    throw new PreactError("executor_failed", `The device did not carry out a command (${cause}). ${advice}`);
  }

  /** Starts a command that runs until it is killed. */
  async keep(command: string): Promise<ChildProcess> {
    return spawn(this.#path, ["-s", await this.serial(), "shell", command], { stdio: "ignore" }).on("error", () => {});
  }

  #exec(args: string[], { signal, timeoutMs = TIMEOUT_MS }: Limits, input = ""): Promise<Reply> {
    const options = { signal, timeout: timeoutMs, maxBuffer: MAX_REPLY_BYTES, encoding: "buffer" } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(this.#path, args, options, (error, stdout, stderr) => {
        if (signal?.aborted) reject(signal.reason);
        else if (typeof error?.code === "string") reject(cannotRun(this.#path, error.code));
        else resolve({ stdout, text: `${stdout}${stderr}`, status: error ? (error.code ?? undefined) : 0 });
      });
      // An adb that has no device ends without reading, and its reply says why.
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}

function chooseDevice({ status, text }: Reply, wanted: string | undefined, absent = noDevice): string {
  if (status !== 0)
    throw new PreactError("executor_failed", `\`adb devices\` failed: ${text.trim()}. Try \`adb kill-server\`.`);
  const devices = [...text.matchAll(/^(?!List of |\* |adb )(\S+)[ \t]+(\w+)/gm)];
  if (wanted === undefined && devices.length > 1) {
    const serials = devices.map(([, serial]) => serial).join(", ");
    const advice = "Pass android({ serial }), or set ANDROID_SERIAL.";
    throw new PreactError("several_devices", `Several Android devices are attached: ${serials}. ${advice}`);
  }
  const [, serial, state] = devices.find(([, each]) => wanted === undefined || each === wanted) ?? [];
  if (serial === undefined) throw absent(wanted);
  if (state === "unauthorized" || state === "no") throw unauthorized(serial);
  if (state !== "device") throw offline(serial);
  return serial;
}

function noDevice(serial?: string): PreactError {
  const advice = "Attach a phone with USB debugging on, or start an emulator, and check `adb devices`.";
  return new PreactError("no_device", `No Android device${serial ? ` named ${serial}` : ""} is attached. ${advice}`);
}

function unauthorized(serial: string): PreactError {
  const advice = 'Accept "Allow USB debugging" on it. If `adb devices` says "no permissions", add a udev rule.';
  return new PreactError("device_unauthorized", `This computer may not debug the device ${serial}. ${advice}`);
}

function offline(serial?: string): PreactError {
  const advice = "Plug it in again, or run `adb reconnect`.";
  return new PreactError("device_offline", `The device ${serial} is offline or has been unplugged. ${advice}`);
}

function cannotRun(path: string, code: string): PreactError {
  const advice = "Install Android's platform-tools and put adb on the PATH, or pass android({ adbPath }).";
  const kind = code === "ENOENT" || code === "EACCES" ? "missing_dependency" : "executor_failed";
  return new PreactError(kind, `${path} could not be run (${code}). ${advice}`);
}
