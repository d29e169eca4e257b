// What the arena answers to each request. No I/O.
import * as z from "zod";
import type { Html } from "../html.js";
import { type ArenaState, type Invoice, PLANS } from "./state.js";
import { FILTERS, filterOf, invoiceList, invoicePage, layout, overlay, refusal, settingsPage } from "./views.js";

export type Answer = [status: number, page: Html];

const NOT_FOUND: Answer = [404, refusal("There is no such page.")];
const settingsSchema = z.object({ plan: z.enum(PLANS), email: z.email(), notifications: z.literal("on").optional() });

/** `form` is the body of a POST, which may change `state`. */
export function answer(state: ArenaState, { pathname, searchParams }: URL, form?: URLSearchParams): Answer {
  if (pathname === "/") {
    const filter = FILTERS.find((name) => name === searchParams.get("show")) ?? "Paid";
    return [200, layout(invoiceList(state, filter))];
  }
  if (pathname === "/settings") {
    return form ? saveSettings(state, form) : [200, layout(settingsPage(state, searchParams.has("edit")))];
  }
  const [, resource, id, part] = pathname.split("/");
  const invoice = resource === "invoices" && state.invoices.find((each) => each.id === id);
  if (!invoice) return NOT_FOUND;
  if (!part) return [200, layout(invoicePage(state, invoice))];
  if (form) return change(state, invoice, part, form);
  const page = overlay(state, invoice, part, searchParams.get("reason") ?? "");
  return page ? [200, page] : NOT_FOUND;
}

function change(state: ArenaState, invoice: Invoice, deed: string, form: URLSearchParams): Answer {
  const done = (changes: Partial<Invoice>, message: string): Answer => {
    Object.assign(invoice, changes);
    return [200, invoiceList(state, filterOf(invoice), message)];
  };
  const [reason, note] = [form.get("reason")?.trim(), form.get("note")?.trim()];
  switch (deed) {
    case "flag":
      return done({ flagged: !invoice.flagged }, "Flag changed");
    case "export":
      return done({ exports: invoice.exports + 1 }, "Receipt exported");
    case "note":
      return note ? done({ note }, "Note saved") : [422, refusal("A note is required.")];
    case "dispute":
      if (invoice.status !== "Unpaid") return [409, refusal("The invoice must be unpaid.")];
      return reason ? done({ status: "Disputed", reason }, "Dispute opened") : [422, refusal("A reason is required.")];
    case "refund":
      if (invoice.status === "Refunded") return [409, refusal("The invoice is already refunded.")];
      return done({ status: "Refunded" }, "Refund sent");
    default:
      return NOT_FOUND;
  }
}

function saveSettings(state: ArenaState, form: URLSearchParams): Answer {
  const { data } = settingsSchema.safeParse(Object.fromEntries(form));
  if (!data) return [422, refusal("The plan or the email address is invalid.")];
  state.settings = { ...data, notifications: data.notifications === "on" };
  return [200, settingsPage(state, true, "Settings saved")];
}
