// The arena's pages, menus and dialogs, as each variant draws them.

import { Html, html } from "../html.js";
import { client } from "./client.js";
import { type ArenaState, type Invoice, PLANS } from "./state.js";

export const FILTERS = ["Paid", "Unpaid", "All"] as const;
export type Filter = (typeof FILTERS)[number];

const LISTED: Record<Filter, Invoice["status"][]> = {
  Paid: ["Paid", "Refunded"],
  Unpaid: ["Unpaid", "Disputed"],
  All: ["Paid", "Refunded", "Unpaid", "Disputed"],
};

const STYLE = html`<style>
  body { margin: 0; font: 15px system-ui, sans-serif; color: #1d2733; background: #f6f8fa }
  header { display: flex; gap: 32px; padding: 14px 32px; background: #1d2733; color: #fff }
  header a { color: #cfe3ff } nav { display: flex; gap: 20px } main { padding: 8px 32px 160px }
  table { width: 100%; margin-top: 12px; border-collapse: collapse; background: #fff }
  th, td { position: relative; padding: 6px 12px; border-bottom: 1px solid #dde3ea; text-align: left }
  button, input, select { padding: 4px 10px; font: inherit } label { display: block; margin: 12px 0 }
  [aria-current] { font-weight: bold } [role=status] { color: #14632e } [role=alert] { color: #a11 }
  [role=menu] { position: absolute; right: 12px; z-index: 1; width: 160px; background: #fff; box-shadow: 0 2px 8px #0005 }
  [role=menuitem] { width: 100%; border: 0; background: none; text-align: left }
  dialog { min-width: 340px; border: 0; border-radius: 6px } dialog::backdrop { background: #0006 }
</style>`;

export function layout(main: Html): Html {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>Arena Billing</title>
    <link rel="icon" href="data:,">${STYLE}<script>(${new Html(String(client))})()</script>
    <header><b>Arena Billing</b><nav><a href="/">Invoices</a><a href="/settings">Settings</a></nav></header>
    <main>${main}</main></html>`;
}

/** The filter that lists an invoice. */
export function filterOf({ status }: Invoice): Filter {
  return LISTED.Paid.includes(status) ? "Paid" : "Unpaid";
}

export function invoiceList({ invoices }: ArenaState, filter: Filter, message = ""): Html {
  const link = (name: Filter): Html =>
    html`<a href="/?show=${name}" ${name === filter && html`aria-current="page"`}>${name}</a>`;
  const row = ({ id, customer, amount, status, note, exports, flagged }: Invoice): Html => html`<tr>
    <td>${id}${flagged && " ⚑"}</td><td><a href="/invoices/${id}">${customer}</a></td><td>${amount}</td>
    <td>${status}</td><td>${note}</td><td>${exports > 0 && "Exported"}</td>
    <td><button aria-haspopup="menu" data-opens="/invoices/${id}/menu">Actions</button></td></tr>`;
  const headers = ["Invoice", "Customer", "Amount", "Status", "Note", "Receipt", "Menu"];
  return html`<h1>${filter} invoices</h1><nav aria-label="Filter">${FILTERS.map(link)}</nav>${said(message)}
    <table><thead><tr>${headers.map((name) => html`<th>${name}</th>`)}</tr></thead>
    <tbody>${invoices.filter(({ status }) => LISTED[filter].includes(status)).map(row)}</tbody></table>`;
}

export function invoicePage({ variant }: ArenaState, { id, customer, amount, status }: Invoice): Html {
  const opener = html`<button data-opens="/invoices/${id}/case">Open dispute case</button>`;
  return html`<h1>${customer}</h1><p>Invoice ${id} for ${amount} is ${status.toLowerCase()}.</p>
    ${variant === "move_dispute_to_cases" && opener}`;
}

export function settingsPage({ variant, settings }: ArenaState, isEditing: boolean, message = ""): Html {
  const { plan, email, notifications } = settings;
  if (variant === "lock_settings" && !isEditing) {
    return html`<h1>Settings</h1>${said(message)}<p>Your settings are locked.</p><a href="/settings?edit">Unlock to edit</a>`;
  }
  return html`<h1>Settings</h1>${said(message)}<form method="post" action="/settings">
    <label for="plan">Plan</label>
    <select id="plan" name="plan">${PLANS.map((name) => html`<option ${name === plan && "selected"}>${name}</option>`)}</select>
    <label>Billing email <input type="email" name="email" value="${email}" size="32" required></label>
    <label><input type="checkbox" name="notifications" ${notifications && "checked"}> Email notifications</label>
    <button>Save settings</button></form>`;
}

/** A menu or dialog of an invoice, by the last part of its address. */
export function overlay({ variant }: ArenaState, invoice: Invoice, name: string, reason: string): Html | undefined {
  const at = `/invoices/${invoice.id}`;
  const about = html`<p>${invoice.customer} · ${invoice.amount}</p>`;
  const opens = (label: string, what: string): Html =>
    html`<button role="menuitem" data-opens="${at}/${what}">${label}</button>`;
  const posts = (label: string, what: string): Html =>
    html`<form method="post" action="${at}/${what}"><button role="menuitem">${label}</button></form>`;
  const dialog = (title: string, method: string, what: string, fields: Html, button: string): Html =>
    html`<dialog aria-label="${title}"><h2>${title}</h2>${about}<form method="${method}" action="${at}/${what}">${fields}
      <button>${button}</button> <button type="button" data-closes>Cancel</button></form></dialog>`;
  const reasonField = html`<label>Reason <input name="reason" required></label>`;

  switch (name) {
    case "menu":
      return html`<div role="menu">${posts("Flag", "flag")}
        ${variant !== "move_dispute_to_cases" && opens("Dispute", "dispute")}${opens("Add note", "note")}
        ${posts(variant === "relabel_export" ? "Download PDF" : "Export receipt", "export")}
        ${variant === "refund_under_more" ? opens("More", "more") : opens("Refund", "refund")}</div>`;
    case "more":
      return html`<div role="menu">${opens("Refund", "refund")}</div>`;
    case "dispute":
      return dialog("Dispute invoice", "get", "review", reasonField, "Continue");
    case "review": {
      const summary = html`<p>Reason: ${reason}</p><input type="hidden" name="reason" value="${reason}">`;
      return dialog("Review dispute", "post", "dispute", summary, "Confirm dispute");
    }
    case "case":
      return dialog("New case", "post", "dispute", reasonField, "Confirm case");
    case "note":
      return dialog(
        "Note on invoice",
        "post",
        "note",
        html`<label>Note <input name="note" required></label>`,
        "Save note",
      );
    case "refund":
      return dialog("Refund invoice", "post", "refund", html``, "Confirm refund");
    default:
      return undefined;
  }
}

export function refusal(problem: string): Html {
  return html`<dialog aria-label="Not done"><p role="alert">${problem}</p><button data-closes>Close</button></dialog>`;
}

function said(message: string): Html {
  return html`<p role="status">${message}</p>`;
}
