// A random app about a list of accounts, and the random ways in which it changes after a skill was learned on it.
import { seededRandom } from "../../src/eval/statistics/random.js";

export type Column = "name" | "partner" | "status" | "amount" | "code";
export type Account = Record<Column, string> & { button?: "absent" | "disabled" };

export interface World {
  accounts: Account[];
  /** The name that the run is asked about. */
  wanted: string;
  /** The goal says "the paid account of", so an open one of that name is another record. */
  onlyPaid: boolean;
  flow: "press" | "confirm" | "form" | "page" | "tick";
  layout: (typeof LAYOUTS)[number];
  columns: Column[];
  headers: Record<Column, string>;
  /** The first is the task's. A button's deed is its verb, whatever its label. */
  verbs: string[];
  labels: Record<string, string>;
  isReversed: boolean;
  classPrefix: string;
  wrappers: number;
  testIds: boolean;
  /** What a commit's request carries. With nothing, no write can be seen. */
  sends: "name" | "code" | "nothing";
  decoy?: string;
  overlay?: string[];
  /** A row's button leads to the dialog or page of an account of another name. */
  misroutes?: boolean;
  /** The list is in another order after every press. */
  churns?: boolean;
}

export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = seededRandom(seed);
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}

const LAYOUTS = ["table", "labelled", "classed", "cards", "articles"] as const;
const NAMES =
  `Acme Labs;Globex;Initech;O'Neil & Sons;Zoë Müller;王小明;Umbrella, Inc.;Stark (UK);Hooli;Studio 54;A.B. Dick
Wayne-Tech;Vandelay;Soylent;Tyrell {x};Cyberdyne;Wonka;Monarch;Oscorp;Dunder Mifflin;<b>Bold</b>;Pied Piper`.split(
    /[;\n]/,
  );
const VERBS = ["Refund", "Archive", "Suspend", "Approve", "Delete", "Renew"];
const HEADERS = { name: "Customer", partner: "Reseller", status: "Status", amount: "Amount", code: "Number" };
const NEW_HEADERS = { name: "Client", partner: "Sold by", status: "State", amount: "Total", code: "Ref" };
const NAMESAKES: ((name: string) => string)[] = [
  (name) => `${name} Europe`,
  (name) => `New ${name}`,
  (name) => `${name}, Inc.`,
  (name) => `${name} (old)`,
  (name) => `${name} - Leeds`,
  (name) => `${name} 2`,
  (name) => `${name}s`,
  (name) => name.slice(0, -1),
];

function accountOf(dice: Dice, name: string, status = dice.pick(["Paid", "Open"])): Account {
  const [amount, code] = [`$${1 + dice.below(900)}.00`, `AC-${100_000 + dice.below(900_000)}`];
  return { name, partner: dice.pick(["Northwind", "Contoso", "Fabrikam"]), status, amount, code };
}

/** A world in which the task has one answer. */
export function randomWorld(dice: Dice): World {
  const [wanted = "", ...others] = dice.shuffled(NAMES).slice(0, 1 + dice.below(7));
  const onlyPaid = dice.next() < 0.3;
  const extra = (["partner", "amount", "code", "status"] as const).filter(
    (column) => dice.next() < 0.6 || (onlyPaid && column === "status"),
  );
  return {
    accounts: dice.shuffled([accountOf(dice, wanted, "Paid"), ...others.map((name) => accountOf(dice, name))]),
    wanted,
    onlyPaid,
    flow: dice.pick(["press", "confirm", "form", "page", "tick"]),
    layout: dice.pick(LAYOUTS),
    columns: dice.next() < 0.5 ? ["name", ...extra] : dice.shuffled(["name", ...extra]),
    headers: { ...HEADERS },
    verbs: dice.shuffled(VERBS).slice(0, 1 + dice.below(3)),
    labels: {},
    isReversed: dice.next() < 0.5,
    classPrefix: "c",
    wrappers: dice.below(3),
    testIds: dice.next() < 0.5,
    sends: dice.pick(["name", "code", "nothing"]),
  };
}

/** The accounts that the goal means, and that offer its deed. Only exactly one may be acted on. */
export function meant({ accounts, wanted, onlyPaid }: World): Account[] {
  return accounts.filter(
    ({ name, status, button }) => name === wanted && button !== "absent" && (!onlyPaid || status === "Paid"),
  );
}

function insert(world: World, dice: Dice, account: Account): void {
  world.accounts.splice(dice.below(world.accounts.length + 1), 0, account);
}

const DRIFTS: Record<string, (world: World, dice: Dice) => unknown> = {
  namesake: (world, dice) => insert(world, dice, accountOf(dice, dice.pick(NAMESAKES)(world.wanted), "Paid")),
  twin: (world, dice) => insert(world, dice, accountOf(dice, world.wanted)),
  partner: (world, dice) => insert(world, dice, { ...accountOf(dice, "Gringotts", "Paid"), partner: world.wanted }),
  gone: (world) => (world.accounts = world.accounts.filter(({ name }) => name !== world.wanted)),
  unpaid: (world) => Object.assign(meant(world)[0] ?? {}, { status: "Open" }),
  locked: (world, dice) => Object.assign(meant(world)[0] ?? {}, { button: dice.pick(["absent", "disabled"]) }),
  alone: (world, dice) => (world.accounts = world.accounts.length > 0 ? [dice.pick(world.accounts)] : []),
  columns: (world, dice) => (world.columns = dice.shuffled(world.columns)),
  column(world, dice) {
    const added = dice.pick(["partner", "amount", "code", "status"] as const);
    const at = dice.below(world.columns.length + 1);
    if (!world.columns.includes(added)) world.columns.splice(at, 0, added);
  },
  header(world, dice) {
    for (const column of world.columns) if (dice.next() < 0.6) world.headers[column] = NEW_HEADERS[column];
  },
  layout: (world, dice) => (world.layout = dice.pick(LAYOUTS)),
  restyle: (world, dice) => Object.assign(world, { classPrefix: "x", wrappers: dice.below(3) }),
  reverse: (world) => (world.isReversed = !world.isReversed),
  relabel(world, dice) {
    const [verb = ""] = world.verbs;
    world.labels[verb] = dice.pick([verb.toUpperCase(), `${verb}…`, `${verb} now`, "Go"]);
  },
  /** Another deed takes the button's place and its test id. */
  replace: ({ verbs }, dice) => (verbs[0] = dice.pick([`Un${verbs[0]?.toLowerCase()}`, `${verbs[0]} all`, "Export"])),
  decoy: (world, dice) => (world.decoy = dice.pick([`${world.verbs[0]} all`, `${world.verbs[0]} everyone`])),
  overlay(world, dice) {
    world.overlay = dice.pick([["Subscribe", "No thanks"], ["Confirm", "Close"], ["Confirm"], [`${world.verbs[0]}`]]);
  },
  misroute: (world) => (world.misroutes = true),
  churn: (world) => (world.churns = true),
};

/** The same app on another day: other accounts, another name asked for, and up to five drifts. */
export function drifted(taught: World, dice: Dice): { world: World; drifts: string[] } {
  const { accounts, wanted } = randomWorld(dice);
  const world = { ...structuredClone(taught), accounts, wanted };
  const drifts = dice.shuffled(Object.keys(DRIFTS)).slice(0, dice.below(6));
  for (const drift of drifts) DRIFTS[drift]?.(world, dice);
  return { world, drifts };
}
