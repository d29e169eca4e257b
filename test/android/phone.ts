// A stand-in for adb and a phone. adb hands its arguments to a real `sh`, whose programs are answered by this process.
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type App, Glass } from "./glass.js";

const PROGRAMS = ["input", "uiautomator", "am", "cmd", "dumpsys", "wm", "screencap", "settings"];

/** Sends its name, its arguments and any script on its input, and gets an exit status and an output. Status 200 lets adb go on to the shell. */
const client = (folder: string, port: number): string => `#!/usr/bin/env bash
script=(); if [ "\${*:3}" = "shell sh" ]; then script=("$(cat)"); fi
exec 3<>/dev/tcp/127.0.0.1/${port}
printf '%s\\0' $(($# + \${#script[@]})) "\${0##*/}" "$@" "\${script[@]}" >&3
read -r status <&3
if [ "$status" != 200 ]; then cat <&3; exit "$status"; fi
mode=$3; shift 3; cd '${folder}'; PATH="$PWD:$PATH"
if [ "$mode" = shell ]; then exec sh -c "$*" <<<"$script"; fi
sh -c "$*" 2>&1; exit 0
`;

type Answer = string | [status: number, output: string];

export class Phone extends Glass {
  readonly folder = mkdtempSync(join(tmpdir(), "phone-"));
  readonly adbPath = join(this.folder, "adb");
  /** Every program that ran, adb included, with its arguments. After those of `adb shell sh` comes its input. */
  readonly calls: string[][] = [];
  devices = "emulator-5554\tdevice\n";
  /** What the next dumps print, before they print the screen again. */
  dumps: string[] = [];
  /** How long a dump takes. A real one takes a second at the least. */
  dumpMs = 0;
  isLocked = false;
  /** Answers a call in place of the phone. */
  intercept: (call: string[]) => Answer | undefined = () => undefined;
  readonly #server = createServer((socket) => {
    let received = "";
    socket.setEncoding("utf8").on("error", () => {});
    socket.on("data", (text: string) => {
      received += text;
      const [count, ...call] = received.split("\0").slice(0, -1);
      if (call.length <= Number(count ?? 0)) return;
      this.calls.push(call);
      const answer = this.intercept(call) ?? this.#answer(call);
      const reply = (typeof answer === "string" ? [0, answer] : answer).join("\n");
      setTimeout(() => socket.end(reply), call[0] === "uiautomator" ? this.dumpMs : 0);
    });
  });

  static async with(app: App): Promise<Phone> {
    const phone = new Phone(app);
    await once(phone.#server.listen(0, "127.0.0.1"), "listening");
    writeFileSync(phone.adbPath, client(phone.folder, (phone.#server.address() as AddressInfo).port), { mode: 0o755 });
    for (const program of PROGRAMS) symlinkSync(phone.adbPath, join(phone.folder, program));
    return phone;
  }

  /** How many times adb was called to run the program. */
  trips(program: string): number {
    return this.calls.filter((call) => call[0] === "adb" && call.at(-1)?.includes(`${program} `)).length;
  }

  close(): void {
    this.#server.close();
    rmSync(this.folder, { recursive: true });
  }

  #answer([program, ...args]: string[]): Answer {
    const last = args.at(-1) ?? "";
    switch (program) {
      case "adb":
        if (args[0] === "devices") return `* daemon started successfully\nList of devices attached\n${this.devices}\n`;
        if (!this.devices.includes(`${args[1]}\t`)) return [1, `adb: device '${args[1]}' not found\n`];
        return args[2] === "shell" || args[2] === "exec-out" ? [200, ""] : "";
      case "uiautomator":
        return this.dumps.shift() ?? `${this.xml()}UI hierchary dumped to: /dev/tty\n`;
      case "wm":
        return this.#wm(args);
      case "settings":
        return this.#settings(args);
      case "dumpsys":
        return args[0] === "window" ? `isKeyguardShowing=${this.isLocked}\n` : `mInputShown=${this.isKeyboardUp}\n`;
      case "cmd":
        if (args[0] === "uimode") return this.#night(args[2]);
        return last === "com.example" ? "priority=0 match=0x108000\ncom.example/.Main$Home\n" : "No activity found\n";
      case "am":
        if (args[0] !== "start") return "";
        if (!/^(com\.example\/\.Main\$Home|https:)/.test(last))
          return `Error: Activity class {${last}} does not exist.\n`;
        this.launch();
        return "Status: ok\n";
      case "screencap":
        return "?PNG from adb";
      default:
        return this.#input(args);
    }
  }

  #settings([verb, table, name, value = ""]: string[]): Answer {
    const key = `${table} ${name}`;
    if (verb === "get") return `${this.settings.get(key) ?? "null"}\n`;
    if (verb === "put") this.settings.set(key, value);
    else if (verb === "delete") this.settings.delete(key);
    else return [255, `Invalid command: ${verb}\n`];
    return "";
  }

  #wm([what, value]: string[]): Answer {
    if (value) return this.#settings([value === "reset" ? "delete" : "put", "wm", what ?? "", value]);
    const override = this.settings.get(`wm ${what}`);
    const physical = `Physical ${what}: ${what === "size" ? "1080x2400" : 420}\n`;
    return override ? `${physical}Override ${what}: ${override}\n` : physical;
  }

  #night(mode?: string): Answer {
    if (mode) this.settings.set("uimode night", mode);
    return `Night mode: ${this.settings.get("uimode night") ?? "no"}\n`;
  }

  #input([verb, ...args]: string[]): Answer {
    const [x = 0, y = 0, , toY = 0, ms = 0] = args.map(Number);
    if (verb === "tap") this.stroke(x, y, y, 0);
    else if (verb === "swipe") this.stroke(x, y, toY, ms);
    else if (verb === "keyevent") for (const code of args) this.key(Number(code));
    else if (verb === "keycombination") this.isAllSelected = args.join() === "113,29";
    else if (/[^\t\n -~]/.test(args[0] ?? "")) return [255, `java.lang.NullPointerException: ${args[0]}\n`];
    else this.write((args[0] ?? "").replaceAll("%s", " "));
    return "";
  }
}
