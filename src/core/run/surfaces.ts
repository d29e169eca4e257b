// A run's executors: which one it is on, and the apps that it may visit with them.
import type { Action } from "../action.js";
import { appOf, isUrl, outOfBounds, resolve } from "../apps.js";
import { PreactError } from "../errors.js";
import type { Executor } from "../executor.js";
import { destinationOf } from "../locate/locate.js";
import type { RunOptions } from "../options.js";
import { overriding, type Perturbation } from "../perturbation.js";
import type { ScreenElement } from "../screen.js";
import type { Surface } from "./surface.js";

/** These do nothing in the app that is in front. */
const LEAVING: ReadonlySet<string | undefined> = new Set(["open", "back", "switch"]);

export class Surfaces {
  current: Surface;
  /** The origin or app that the run began in. */
  home = "";
  readonly #all: Map<string, Surface>;
  #first: Surface;
  readonly #options: RunOptions;
  readonly #surfaceOf: (executor: Executor) => Surface;
  readonly #apps = new Set<string>();
  #leave?: (() => void)[];

  constructor(
    executors: ReadonlyMap<string, Executor>,
    options: RunOptions,
    surfaceOf: (executor: Executor) => Surface,
  ) {
    this.#options = options;
    this.#surfaceOf = surfaceOf;
    this.#all = new Map([...executors].map(([name, executor]) => [name, surfaceOf(executor)]));
    this.current = this.#first = this.#all.values().next().value as Surface;
  }

  /** Takes hold of the executors, and keeps them to the apps that the host named. */
  async enter(): Promise<void> {
    if (this.#leave) return;
    this.#leave = [];
    for (const app of [this.home, ...(this.#options.allow ?? [])]) this.#apps.add(appOf(app));
    for (const surface of this.#all.values()) {
      const leave = await surface.enter(this.#apps);
      if (leave) this.#leave?.push(leave);
    }
  }

  /** Lets go of the executors until the run next acts. The host's own code may take a page wherever it likes. */
  leave(): void {
    for (const leave of this.#leave ?? []) leave();
    this.#leave = undefined;
  }

  /** Disturbs the executor that runs start on, until the result is disposed of. */
  disturb(perturbation: Perturbation, seed: number): AsyncDisposable {
    const [[name, plain]] = [...this.#all] as [[string, Surface]];
    const disturbed = perturbation.wrap(overriding(plain.executor, { close: undefined }), { seed });
    const use = (surface: Surface): void => {
      this.leave();
      this.#all.set(name, surface);
      this.current = this.#first = surface;
      surface.standBy();
    };
    use(this.#surfaceOf(disturbed));
    return {
      async [Symbol.asyncDispose](): Promise<void> {
        use(plain);
        await disturbed.close?.();
      },
    };
  }

  async openStart(address: string | undefined = this.#options.start): Promise<void> {
    this.current = this.#first;
    await this.enter();
    if (address === undefined) return;
    await this.current.act({ type: "open", target: address });
    // An app that is opened by name may report another name, such as its package's.
    if (!isUrl(address)) this.home = (await this.#allowAppInFront()) ?? this.home;
    else if (this.current.isPolled) {
      // Off the web, it is an app that opens a URL. An origin that the URL redirects to stays a stranger.
      const { app } = await this.current.observe();
      if (app && !isUrl(app)) this.#apps.add(app);
    }
  }

  /** Throws if the action would be taken in, or lead to, an app that the host did not name. */
  checkBounds(action?: Action, element?: ScreenElement): void {
    const link = action?.type === "click" ? destinationOf(element) : undefined;
    const visited = [
      LEAVING.has(action?.type) ? undefined : this.current.app,
      action?.type === "open" ? appOf(this.addressOf(action.target)) : undefined,
      link && isUrl(link) ? appOf(link) : undefined,
    ];
    const stranger = visited.find((app) => app !== undefined && !this.#apps.has(app));
    if (stranger) throw outOfBounds(stranger);
  }

  /** What an `open` means by its target: an allowed app by its name, or else an address as seen from here. */
  addressOf(target: string): string {
    return this.#apps.has(target) ? target : resolve(target, this.current.location);
  }

  async switchTo(name: string): Promise<void> {
    const surface = this.#all.get(name);
    if (!surface) {
      const names = [...this.#all.keys()].join(", ");
      throw new PreactError("invalid_action", `The agent has no executor named ${name}. It has: ${names}.`);
    }
    this.current = surface;
    surface.standBy();
    // The host handed this executor over, and with it whatever it shows when the run first turns to it.
    if (surface.location === "") await this.#allowAppInFront();
  }

  async #allowAppInFront(): Promise<string | undefined> {
    await this.current.observe();
    const { app } = this.current;
    if (app) this.#apps.add(app);
    return app;
  }
}
