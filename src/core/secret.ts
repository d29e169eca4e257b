import { PreactError } from "./errors.js";
import type { Params, Values } from "./params.js";

// With ESM and CJS copies of the package in one process, `instanceof` would lie.
const BRAND: symbol = Symbol.for("preact-sdk.secret");
/** The pattern that masks a much longer one cannot be compiled, and the engine's error would quote it. */
const MAX = { characters: 8000, marks: 1000 };

/** A value that is typed, and never shown or stored. Printing one prints nothing of it. */
export interface Secret {
  /** Where it may be typed. Default: the run's own origin or app. */
  readonly origins?: readonly string[];
  reveal(): string | Promise<string>;
}

/** Hides a value. Pass a function for one that is made as it is typed, such as a one-time code. */
export function secret(value: string | (() => string | Promise<string>), options: { origins?: string[] } = {}): Secret {
  if (typeof value !== "string" && typeof value !== "function") {
    const advice = "If it comes from an environment variable, check that the variable is set.";
    throw new PreactError("invalid_option", `secret() takes text or a function, and got ${typeof value}. ${advice}`);
  }
  const { origins, ...others } = options;
  if (Object.keys(others).length > 0 || !Array.isArray(origins ?? [])) {
    throw new PreactError(
      "invalid_option",
      'secret() has one option, a list such as { origins: ["https://app.example"] }.',
    );
  }
  if (typeof value === "string") checkLength(value);
  const reveal: Secret["reveal"] = typeof value === "function" ? value : () => value;
  const hidden = {
    origins,
    reveal: () => reveal(),
    toJSON: () => "[secret]",
    toString: () => "[secret]",
  };
  return Object.defineProperty(hidden, BRAND, { value: { isFixed: typeof value !== "function" } });
}

export function checkLength(value: string): void {
  if (value.length <= MAX.characters && value.replace(/[a-z\d]/gi, "").length <= MAX.marks) return;
  const limit = `${MAX.characters} characters, all but ${MAX.marks} of them ASCII letters and digits`;
  throw new PreactError("invalid_option", `A secret may have ${limit}. Upload a longer one as a file.`);
}

export function isSecret(value: unknown): value is Secret {
  return typeof value === "object" && value !== null && BRAND in value;
}

/** The value of a secret that was given as text. One given as a function has none until it is typed. */
export function fixedValueOf(hidden: Secret): unknown {
  return Reflect.get(hidden, BRAND).isFixed ? hidden.reveal() : undefined;
}

/** The parameters that are not secret, as text. */
export function plainValues(params: Params): Values {
  return Object.fromEntries(
    Object.entries(params)
      .filter(([, value]) => !isSecret(value))
      .map(([name, value]) => [name, Array.isArray(value) ? value.join(", ") : String(value)]),
  );
}
