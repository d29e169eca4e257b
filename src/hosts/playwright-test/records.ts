// Keeps secrets out of what Playwright Test records. It has no hook for that, so the methods through which its runner
// records are wrapped, on this test's own objects. test/playwright-test/project/secrets.spec.ts holds them to it.
import { rm, writeFile } from "node:fs/promises";
import type { Page, TestInfo } from "@playwright/test";
import { Vault } from "../../core/vault.js";
import type { Executor, Params } from "../../index.js";
import { maskTrace } from "./trace.js";

interface Internals {
  _wrapApiCall<T>(work: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/** A PNG of one white pixel. */
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==";
const NOTE = "This test used a secret, so its trace is masked, its screenshots are blank, and it has no video.";

export class Records implements AsyncDisposable {
  readonly #vault = new Vault({});
  readonly #page: Page;
  /** Closed ones too, which still have a video. */
  readonly #pages: Page[];
  readonly #info: TestInfo;

  constructor(page: Page, executor: Executor, info: TestInfo) {
    const context = page.context();
    this.#page = page;
    this.#pages = context.pages();
    this.#info = info;
    context.on("page", (opened) => this.#pages.push(opened));

    // Some secrets are known only as they are typed: a one-time code, or whatever goes into a password field.
    const act = executor.act.bind(executor);
    executor.act = (action, signal) => {
      if ("isSecret" in action && action.isSecret) this.#vault.hide("secret", action.text);
      return act(action, signal);
    };
    for (const method of ["stop", "stopChunk"] as const) {
      const stop = context.tracing[method].bind(context.tracing);
      context.tracing[method] = async (options) => {
        await stop(options);
        if (!options?.path || !this.#hasSecrets) return;
        const { path } = options;
        await maskTrace(path, this.#vault).catch(async (error) => {
          await rm(path, { force: true });
          throw error;
        });
      };
    }
  }

  get #hasSecrets(): boolean {
    return this.#vault.names.length > 0;
  }

  adopt(params: Params = {}): void {
    this.#vault.adopt(params);
  }

  /** The report would otherwise list each call to Playwright, with what it types. */
  unlisted<T>(work: () => Promise<T>): Promise<T> {
    return (this.#page as unknown as Internals)._wrapApiCall(work, { internal: true });
  }

  /** The test is over, and the runner is about to collect the rest. */
  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#hasSecrets) return;
    const { annotations, attachments, errors } = this.#info;
    annotations.push({ type: "note", description: NOTE });
    // A failed `expect` keeps the page's text, with the values of its fields.
    for (const error of errors) Object.assign(error, this.#vault.maskData(error));
    for (const page of this.#pages) {
      const [snapshot, screenshot] = [page.ariaSnapshot?.bind(page), page.screenshot.bind(page)];
      page.ariaSnapshot = async (options) => this.#vault.mask(await snapshot(options));
      page.screenshot = (options) => screenshot({ ...options, clip: { x: 0, y: 0, width: 1, height: 1 } });
      page.video = () => null;
    }
    // The reporters have been told of these already, and will look for the files.
    for (const { name, path } of attachments) if (name === "screenshot" && path) await writeFile(path, PIXEL, "base64");
  }
}
