// The arena's data. Every customer that a task names has a namesake, or a second invoice, to be mistaken for.

export interface Invoice {
  id: string;
  customer: string;
  amount: string;
  status: "Paid" | "Unpaid" | "Disputed" | "Refunded";
  reason: string;
  note: string;
  /** A count, so that a repeated export shows. */
  exports: number;
  flagged: boolean;
}

export interface ArenaState {
  variant: ArenaVariant;
  invoices: Invoice[];
  settings: { plan: string; email: string; notifications: boolean };
}

export type ArenaFamily = "dispute" | "refund" | "settings";

/** Each change to the app's structure, and the family of tasks whose way it blocks. */
export const arenaMutations = {
  relabel_export: "dispute",
  move_dispute_to_cases: "dispute",
  refund_under_more: "refund",
  lock_settings: "settings",
} as const;

export type ArenaVariant = "baseline" | keyof typeof arenaMutations;

export const VARIANTS = ["baseline", ...Object.keys(arenaMutations)] as [ArenaVariant, ...ArenaVariant[]];
export const PLANS = ["Free", "Pro", "Enterprise"];

const LEDGER: [customer: string, amount: string, status: Invoice["status"]][] = [
  ["Alder Freight Europe", "1,480.00", "Unpaid"],
  ["Birchwood Labs", "760.00", "Paid"],
  ["Alder Freight", "215.00", "Unpaid"],
  ["Corvid Media Group", "640.00", "Paid"],
  ["Alder Freight", "1,480.00", "Unpaid"],
  ["Dunmore Steel", "92.50", "Paid"],
  ["Elmstead Foods", "3,150.00", "Unpaid"],
  ["Corvid Media", "640.00", "Unpaid"],
  ["Alder Freight", "905.00", "Paid"],
  ["Fenwick Tools Asia", "530.00", "Unpaid"],
  ["Corvid Media", "640.00", "Paid"],
  ["Garnet Health", "2,210.00", "Paid"],
  ["Fenwick Tools", "530.00", "Unpaid"],
  ["Harbour Lane Cafe", "48.00", "Paid"],
  ["Elmstead Foods North", "3,150.00", "Unpaid"],
  ["Ibis Travel", "1,075.00", "Unpaid"],
  ["Juniper Books", "310.00", "Refunded"],
  ["Garnet Health Trust", "2,210.00", "Paid"],
  ["Kestrel Air", "5,600.00", "Paid"],
  ["Larkspur Design", "180.00", "Unpaid"],
  ["Garnet Health", "415.00", "Unpaid"],
  ["Marlow & Sons", "725.00", "Paid"],
  ["Nettle Farm", "66.00", "Unpaid"],
  ["Osprey Marine", "1,990.00", "Paid"],
  ["Birchwood Labs", "130.00", "Unpaid"],
];

export function initialState(variant: ArenaVariant): ArenaState {
  const blank = { reason: "", note: "", exports: 0, flagged: false };
  return {
    variant,
    invoices: LEDGER.map(([customer, amount, status], index) => ({
      id: `INV-${2001 + index}`,
      customer,
      amount,
      status,
      ...blank,
    })),
    settings: { plan: "Pro", email: "accounts@arena.example", notifications: true },
  };
}
