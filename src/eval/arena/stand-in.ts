// A scripted stand-in for a model. It decides each action from the screen alone, so it can take over anywhere.
import type { Action } from "../../core/action.js";
import type { Doer, Session } from "../../core/doer.js";
import { modalOver } from "../../core/locate/locate.js";
import { Tree } from "../../core/locate/tree.js";
import type { ScreenElement } from "../../core/screen.js";
import type { Job, Which } from "./jobs.js";

const FORWARD = ["Continue", "Confirm dispute", "Confirm case", "Save note", "Confirm refund"];
const WAIT: Action = { type: "wait", ms: 250 };

/** Each look counts as one model call. */
export function standIn(job: Job, start: string): Doer {
  return {
    async run(session: Session): Promise<void> {
      for (;;) {
        const view = new View(Tree.of(await session.observe()));
        session.report({ modelCalls: 1 });
        const isLost = !view.dialog && !view.find("link", "Invoices");
        const action = isLost ? ({ type: "open", target: start } as const) : decide(job, view);
        if (!action) return;
        await session.act(action);
      }
    },
  };
}

/** Gives nothing when the job is done. */
function decide(job: Job, view: View): Action | undefined {
  if (view.dialog) {
    const reason = job.family === "dispute" ? job.reason : "";
    const typing = view.fill("Reason", reason) ?? view.fill("Note", reason.toLowerCase());
    return typing ?? view.click("button", ...FORWARD, "Close", "Cancel") ?? WAIT;
  }
  if (job.family === "settings") return changeSettings(job.change, view);

  const row = view.rowOf(job.invoice);
  const shows = (text: string): boolean => row?.some(({ name }) => name === text) === true;
  if (!row) {
    const isItsPage = job.family === "dispute" && view.find("heading", job.invoice.customer);
    return (
      (isItsPage && view.click("button", "Open dispute case")) || view.click("link", job.invoice.status, "Invoices")
    );
  }
  const press = (role: string): Action => ({
    type: "click",
    at: { ref: row.find((each) => each.role === role)?.ref ?? "" },
  });
  const isMenuOpen = row.some(({ role }) => role === "menuitem");
  const choose = (...items: string[]): Action =>
    isMenuOpen ? (view.click("menuitem", ...items) ?? press("link")) : press("button");

  if (job.family === "refund") return shows("Refunded") ? undefined : choose("Refund", "More");
  if (!shows("Disputed")) return choose("Dispute");
  if (!shows(job.reason.toLowerCase())) return choose("Add note");
  return shows("Exported") ? undefined : choose("Export receipt", "Download PDF");
}

function changeSettings(
  { plan, email, notifications }: Extract<Job, { family: "settings" }>["change"],
  view: View,
): Action | undefined {
  if (view.tree.screen.elements.some(({ name }) => name === "Settings saved")) return undefined;
  const [list, box] = [view.find("combobox", "Plan"), view.find("checkbox", "Email notifications")];
  if (!list || !box) return view.click("link", "Unlock to edit", "Settings");
  if (plan && list.value !== plan) return { type: "select", at: { ref: list.ref }, option: plan };
  if (notifications !== undefined && box.checked !== notifications)
    return { type: "check", at: { ref: box.ref }, checked: notifications };
  return (email ? view.fill("Billing email", email) : undefined) ?? view.click("button", "Save settings");
}

class View {
  readonly dialog?: ScreenElement;

  constructor(readonly tree: Tree) {
    this.dialog = modalOver(tree);
  }

  find(role: string, name: string): ScreenElement | undefined {
    return this.tree.withRole(role).find((each) => each.name === name && !modalOver(this.tree, each));
  }

  /** On the first of the names that is there. */
  click(role: string, ...names: string[]): Action | undefined {
    const [element] = names.flatMap((name) => this.find(role, name) ?? []);
    return element && { type: "click", at: { ref: element.ref } };
  }

  /** Gives nothing if the field is not there, or holds the text already. */
  fill(name: string, text: string): Action | undefined {
    const field = this.find("textbox", name);
    return field && field.value !== text ? { type: "fill", at: { ref: field.ref }, text } : undefined;
  }

  /** The elements of the invoice's row. */
  rowOf({ customer, amount, status }: Which): ScreenElement[] | undefined {
    const statuses = [status, "Disputed", "Refunded"];
    const shows = (row: ScreenElement[], texts: string[]): boolean => row.some(({ name }) => texts.includes(name));
    return this.tree
      .withRole("row")
      .map((row) => this.tree.subtree(row))
      .find((row) => shows(row, [customer]) && shows(row, [amount]) && shows(row, statuses));
  }
}
