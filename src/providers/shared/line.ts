// The line to a vendor: its SDK, loaded on first use, and its failures as errors of ours that hold no key.
import { type ErrorCode, messageOf, missingPackages, PreactError } from "../../core/errors.js";
import type { ProviderOptions } from "./options.js";

export interface Vendor<Client> {
  /** The provider's function, such as "anthropic". */
  provider: string;
  package: string;
  /** Where the key may be, in order. */
  keyVariables: string[];
  /** Imports the SDK, and gives a way to make its client. */
  load(): Promise<(apiKey: string, baseURL: string | undefined) => Client>;
}

const MAX_QUOTE_LENGTH = 400;
const OUT_OF_CREDIT = /credit balance|usage limit|billing|quota/i;
const TOO_LONG = /context (size|length|window)/i;
/** llama.cpp says so with a 500, though no later try can succeed. */
const NO_PICTURES = /image input is not supported/i;
const BAD_KEY = /api.?key/i;

export class Line<Client> {
  readonly #vendor: Vendor<Client>;
  readonly #options: ProviderOptions<Client>;
  readonly #model: string;
  #client?: Client;

  constructor(vendor: Vendor<Client>, options: ProviderOptions<Client>, model: string) {
    this.#vendor = vendor;
    this.#options = options;
    this.#model = model;
    this.#client = options.client;
  }

  async call<T>(signal: AbortSignal, request: (client: Client) => Promise<T>): Promise<T> {
    this.#client ??= await this.#connect();
    try {
      return await request(this.#client);
    } catch (error) {
      signal.throwIfAborted();
      // It gets no cause, since the SDK's own error may hold the request's headers.
      throw new PreactError(...this.#explain(error));
    }
  }

  get #key(): string | undefined {
    const given = this.#options.apiKey ?? Object(this.#options.client).apiKey;
    const keys = typeof given === "string" ? [given] : this.#vendor.keyVariables.map((name) => process.env[name]);
    return keys.map((key) => key?.trim()).find(Boolean);
  }

  async #connect(): Promise<Client> {
    const { provider, package: name, keyVariables, load } = this.#vendor;
    const key = this.#key;
    if (!key) throw new PreactError("missing_key", `${provider}() has no key. Set ${keyVariables[0]}, or pass apiKey.`);
    if (/[^ -~]/.test(key))
      throw new PreactError(
        "model_rejected",
        `The key for ${provider}() has a character that no key has. Copy it again.`,
      );
    const create = await load().catch(missingPackages(`${provider}()`, name));
    return create(key, this.#options.baseURL);
  }

  #explain(error: unknown): [ErrorCode, string] {
    const { provider, keyVariables } = this.#vendor;
    const who = `${provider}(${this.#model})`;
    const status: unknown = Object(error).status;
    const key = this.#key;
    const said = (key ? messageOf(error).replaceAll(key, "[key]") : messageOf(error)).slice(0, MAX_QUOTE_LENGTH);
    const later = "Try again later, or give it a fallback.";
    if (typeof status !== "number")
      return ["model_unavailable", `${who} gave no usable answer (${said}). Check baseURL and the network. ${later}`];
    // A vendor's complaint about a key may quote part of it.
    if (status === 401 || (status < 404 && BAD_KEY.test(said)))
      return ["model_rejected", `${who} rejected the API key. Check ${[...keyVariables, "apiKey"].join(" or ")}.`];
    if (NO_PICTURES.test(said)) return ["model_rejected", `${who} takes no pictures: ${said}. Pass sees: "elements".`];
    if ([402, 408, 409, 429].includes(status) || status >= 500 || OUT_OF_CREDIT.test(said))
      return ["model_unavailable", `${who} is unavailable: ${said}. ${later}`];
    return ["model_rejected", `${who} rejected the request: ${said}. ${adviceFor(status, said)}`];
  }
}

function adviceFor(status: number, said: string): string {
  if (status === 404) return "Check the model's name, and baseURL.";
  if (TOO_LONG.test(said)) return "Give the server a larger context, or use a model that has one.";
  return 'Check the model\'s name, or try sees: "elements".';
}
