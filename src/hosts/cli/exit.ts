import type { ErrorCode, RunResult } from "../../index.js";

/** What the process exits with. */
export const EXIT = { ok: 0, failed: 1, misuse: 2, uncertain: 3, interrupted: 130 } as const;

export const EXIT_HELP = `Exit codes:
  0    done
  1    a task, a row or a check failed
  2    bad arguments, files or setup; nothing was done
  3    a commit was sent and its fate is unknown: look in the app, then use settle
  130  stopped by Ctrl-C`;

/** Any other run would fail in the same way. */
export const SETUP_FAULTS: ReadonlySet<ErrorCode | undefined> = new Set([
  "missing_param",
  "missing_dependency",
  "missing_key",
  "missing_tool",
  "no_browser",
  "no_device",
  "no_desktop",
  "permission_denied",
]);

export function exitCodeOf({ signal }: { signal: AbortSignal }, results: RunResult[], pending = 0): number {
  if (results.some(({ status }) => status === "uncertain")) return EXIT.uncertain;
  if (pending === 0 && results.every(({ status }) => status === "succeeded")) return EXIT.ok;
  if (signal.aborted) return EXIT.interrupted;
  const isSetup = results.every(({ error }) => SETUP_FAULTS.has(error?.code) && error?.commits.length === 0);
  return isSetup ? EXIT.misuse : EXIT.failed;
}
