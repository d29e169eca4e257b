/** What the process exits with. */
export const EXIT = { ok: 0, failed: 1, misuse: 2, uncertain: 3, interrupted: 130 } as const;

export const EXIT_HELP = `Exit codes:
  0    done
  1    a task, a row or a check failed
  2    bad arguments, files or setup; nothing was done
  3    a commit was sent and its fate is unknown: look in the app, then use settle
  130  stopped by Ctrl-C`;
