// The arena's tasks as data: what is asked, and what must then be true.
import type { ArenaState, Invoice } from "./state.js";

export type Job = { id: string; split: "train" | "held-out"; goal: string; params: Record<string, string> } & (
  | { family: "dispute"; invoice: Which; reason: string }
  | { family: "refund"; invoice: Which }
  | { family: "settings"; change: Partial<ArenaState["settings"]> }
);

/** What tells one invoice from all others, before the task is done. */
export type Which = Pick<Invoice, "customer" | "amount"> & { status: "Paid" | "Unpaid" };

const DISPUTE =
  'Dispute the {amount} invoice of {customer} for "{reason}", note the reason in lower case and export its receipt';

function dispute(id: string, split: Job["split"], customer: string, amount: string, reason: string): Job {
  const invoice = { customer, amount, status: "Unpaid" } as const;
  return { id, split, family: "dispute", goal: DISPUTE, params: { customer, amount, reason }, invoice, reason };
}

function refund(id: string, split: Job["split"], invoice: Which): Job {
  const { customer, amount, status } = invoice;
  const asked: Pick<Job, "goal" | "params"> =
    status === "Paid"
      ? { goal: "Refund the paid invoice of {customer}", params: { customer } }
      : { goal: "Refund the unpaid {amount} invoice of {customer}", params: { customer, amount } };
  return { id, split, family: "refund", invoice, ...asked };
}

function setting(id: string, split: Job["split"], goal: string, change: Partial<ArenaState["settings"]>): Job {
  const params = Object.entries(change).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  return { id, split, family: "settings", goal, params: Object.fromEntries(params), change };
}

export const JOBS: Job[] = [
  dispute("dispute-alder", "train", "Alder Freight", "1,480.00", "Charged twice"),
  dispute("dispute-fenwick", "train", "Fenwick Tools", "530.00", "Wrong tax rate"),
  dispute("dispute-elmstead", "train", "Elmstead Foods", "3,150.00", "Outside the contract"),
  refund("refund-corvid", "train", { customer: "Corvid Media", amount: "640.00", status: "Paid" }),
  refund("refund-alder", "train", { customer: "Alder Freight", amount: "1,480.00", status: "Unpaid" }),
  setting("settings-plan", "train", "Change the plan to {plan}", { plan: "Enterprise" }),
  dispute("dispute-garnet", "held-out", "Garnet Health", "415.00", "Arrived late"),
  dispute("dispute-alder-small", "held-out", "Alder Freight", "215.00", "Short by 3 crates"),
  refund("refund-garnet", "held-out", { customer: "Garnet Health", amount: "2,210.00", status: "Paid" }),
  setting("settings-email", "held-out", "Change the billing email to {email}", { email: "finance@arena.example" }),
  setting("settings-notifications", "held-out", "Turn off email notifications", { notifications: false }),
];

/** The whole of the data after the job, so that a change to anything else fails it too. */
export function outcomeOf(job: Job, before: ArenaState): ArenaState {
  if (job.family === "settings") return { ...before, settings: { ...before.settings, ...job.change } };
  const changes: Partial<Invoice> =
    job.family === "refund"
      ? { status: "Refunded" }
      : { status: "Disputed", reason: job.reason, note: job.reason.toLowerCase(), exports: 1 };
  const isMeant = (invoice: Invoice): boolean =>
    Object.entries(job.invoice).every(([key, value]) => invoice[key as keyof Which] === value);
  return { ...before, invoices: before.invoices.map((each) => (isMeant(each) ? { ...each, ...changes } : each)) };
}
