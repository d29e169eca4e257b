/** Every error's stable code. `docs/errors.md` says what each means and what to do. */
export type ErrorCode =
  // Misuse and setup
  | "invalid_option"
  | "missing_param"
  | "missing_dependency"
  | "no_browser"
  | "no_device"
  | "several_devices"
  | "device_unauthorized"
  | "device_offline"
  | "device_locked"
  | "tree_unavailable"
  | "closed"
  | "unknown_skill"
  | "unknown_key"
  // Desktops
  | "no_desktop"
  | "permission_denied"
  | "launch_failed"
  | "guest_unreachable"
  | "guest_failed"
  // Recall and the store
  | "no_skill"
  | "skill_unreadable"
  | "skill_too_new"
  | "skill_edited"
  | "store_failed"
  | "key_busy"
  | "key_conflict"
  // The host's input does not fit the app
  | "not_found"
  | "ambiguous"
  | "already_selected"
  | "refused"
  // The app does not fit the skill
  | "target_missing"
  | "blocked"
  | "condition_failed"
  | "no_effect"
  | "needs_doer"
  // Guards
  | "commit_unknown"
  | "commit_repeated"
  | "commit_declined"
  | "origin_blocked"
  | "secret_blocked"
  | "invalid_action"
  | "aborted"
  | "budget_spent"
  // Models
  | "missing_key"
  | "model_rejected"
  | "model_unavailable"
  | "model_refused"
  | "model_failed"
  | "doer_stuck"
  | "impossible"
  // Pixels
  | "bad_picture"
  | "bad_screen_text"
  | "dry_run"
  // The host's own code
  | "verify_failed"
  | "verifier_error"
  | "reset_failed"
  | "gate_undid_work"
  | "hook_failed"
  | "doer_failed"
  | "missing_tool"
  | "executor_failed"
  | "unsupported"
  | "missed"
  | "internal";

// With ESM and CJS copies of the package in one process, `instanceof` would lie.
const BRAND: symbol = Symbol.for("preact-sdk.error");

/** The base of every error that the SDK raises. Its message names the cause and what to do next. */
export class PreactError extends Error {
  override name = "PreactError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Use this in place of `instanceof`. */
  static is(error: unknown, code?: ErrorCode): error is PreactError {
    return error instanceof Error && BRAND in error && (!code || (error as PreactError).code === code);
  }
}

/** An executor throws this, before acting, for an action that it lacks. Any error named "Unsupported" counts. */
export class Unsupported extends PreactError {
  override name = "Unsupported";
  /** Plainer actions would fare no better, as with text that the platform cannot type, so none are tried. */
  readonly final: boolean;

  constructor(message: string, { final = false }: { final?: boolean } = {}) {
    super("unsupported", message);
    this.final = final;
  }
}

/** An executor throws this when it knows that the input reached nothing, so that it is safe to aim again. */
export class Missed extends PreactError {
  override name = "Missed";

  constructor(message: string) {
    super("missed", message);
  }
}

/** For the `catch` of an optional peer's import. `feature` names what needs the packages. */
export function missingPackages(feature: string, ...packages: string[]): (cause: unknown) => never {
  return (cause) => {
    const message = `${feature} needs ${packages.join(" and ")}. Run: npm install ${packages.join(" ")}`;
    throw new PreactError("missing_dependency", message, { cause });
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Keeps an error of ours as it is, and gives any other a code and some context. */
export function asPreactError(error: unknown, code: ErrorCode, explain: (cause: string) => string): PreactError {
  if (PreactError.is(error)) return error;
  if (error instanceof Error && error.name === "Unsupported") return new Unsupported(error.message);
  return new PreactError(code, explain(messageOf(error)), { cause: error });
}
