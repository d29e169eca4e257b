// The page's requests: which of them are writes, and whether the page is on its way to another.
import type { Write } from "../../core/executor.js";
import { SOCKET, usesSocket } from "../../core/writes.js";

export interface PageRequest {
  method: string;
  url: string;
  body?: string;
  /** In lower case, such as "document", "fetch", "xhr" or "ping". */
  type: string;
}

/** Says whether a request changes anything. `undefined` leaves it to the default rule. */
export type IsWrite = (request: PageRequest) => boolean | undefined;

/** Between runs nobody reads the log, so it must not grow without end. */
const MAX_WRITES = 500;

/** A field "query" that opens as a GraphQL document does, and not as a sentence or as JSON. */
const GRAPHQL_QUERY = /"query"\s*:\s*"(\s|\\[nrt])*(query\b\s*\w*\s*[({@]|fragment \w+ on \w+|\{(\s|\\[nrt])*\w)/;

export class Traffic {
  #writes: Write[] = [];
  readonly #open = new Map<unknown, Write>();
  readonly #navigations = new Map<unknown, object>();
  readonly #isWrite?: IsWrite;

  constructor(isWrite?: IsWrite) {
    this.#isWrite = isWrite;
  }

  get writes(): readonly Write[] {
    return this.#writes;
  }

  get isNavigating(): boolean {
    return this.#navigations.size > 0;
  }

  /** An action begins. */
  clear(): void {
    this.#writes = [];
  }

  /** The window is on its way to another page, until `id` is answered. */
  leaves(id: unknown, window: object): void {
    this.#navigations.set(id, window);
  }

  sent(id: unknown, request: PageRequest, isNavigation: boolean, window: object): void {
    if (isNavigation) this.leaves(id, window);
    if (!this.#judge(request)) return;
    const write: Write = { method: request.method, url: request.url, body: request.body };
    this.#open.set(id, write);
    this.#writes = [...this.#writes.slice(-MAX_WRITES), write];
  }

  /** The page has sent a message through a WebSocket. One note for each action is enough. */
  spoke(url: string): void {
    if (!usesSocket(this.#writes)) this.#writes = [...this.#writes, { method: SOCKET, url, background: true }];
  }

  answered(id: unknown, status: Write["status"]): void {
    const write = this.#open.get(id);
    if (write) write.status = status;
    this.#open.delete(id);
    this.#navigations.delete(id);
  }

  /** A window that has closed is on its way nowhere. */
  abandon(window: object): void {
    for (const [id, owner] of this.#navigations) if (owner === window) this.answered(id, "lost");
  }

  /** `requests` are as "METHOD url". */
  markBackground(requests: string[]): void {
    for (const request of requests) {
      const write = this.#writes.findLast(
        ({ method, url, background }) => !background && `${method} ${url}` === request,
      );
      if (write) write.background = true;
    }
  }

  #judge(request: PageRequest): boolean {
    try {
      return this.#isWrite?.(request) ?? isWriteByDefault(request);
    } catch {
      // A broken rule must not hide a commit.
      return true;
    }
  }
}

function isWriteByDefault({ method, type, body = "" }: PageRequest): boolean {
  if (/^(GET|HEAD|OPTIONS)$/.test(method) || /^(ping|beacon|cspviolationreport|cspreport)$/.test(type)) return false;
  const isGraphqlQuery = GRAPHQL_QUERY.test(body) && !/(\b|\\n)mutation\b/.test(body);
  return !isGraphqlQuery;
}
