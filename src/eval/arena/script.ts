// Each task as one would write it for Playwright, with role locators and no sleeps.
import type { Job } from "./jobs.js";

/** The part of a Playwright `Page` that the scripts use, so that `/eval` needs no Playwright to be installed. */
export interface ScriptPage extends Pick<ScriptLocator, "getByRole"> {
  goto(url: string): Promise<unknown>;
  getByText(text: string): ScriptLocator;
}

export interface ScriptLocator {
  getByRole(
    role: "button" | "cell" | "checkbox" | "combobox" | "link" | "menuitem" | "row" | "textbox",
    options?: { name: string; exact: boolean },
  ): ScriptLocator;
  filter(options: object): ScriptLocator;
  click(): Promise<void>;
  fill(text: string): Promise<void>;
  selectOption(label: string): Promise<unknown>;
  setChecked(checked: boolean): Promise<void>;
  waitFor(): Promise<void>;
}

export async function runScript(job: Job, page: ScriptPage, url: string): Promise<void> {
  const the = (role: Parameters<ScriptLocator["getByRole"]>[0], name: string): ScriptLocator =>
    page.getByRole(role, { name, exact: true });
  await page.goto(url);

  if (job.family === "settings") {
    const { plan, email, notifications } = job.change;
    await the("link", "Settings").click();
    if (plan) await the("combobox", "Plan").selectOption(plan);
    if (email) await the("textbox", "Billing email").fill(email);
    if (notifications !== undefined) await the("checkbox", "Email notifications").setChecked(notifications);
    await the("button", "Save settings").click();
    return page.getByText("Settings saved").waitFor();
  }

  const { customer, amount, status } = job.invoice;
  const row = page
    .getByRole("row")
    .filter({ has: the("cell", customer) })
    .filter({ has: the("cell", amount) });
  async function choose(item: string): Promise<void> {
    await row.getByRole("button").click();
    await the("menuitem", item).click();
  }
  if (status === "Unpaid") await the("link", "Unpaid").click();

  if (job.family === "refund") {
    await choose("Refund");
    await the("button", "Confirm refund").click();
    return page.getByText("Refund sent").waitFor();
  }
  await choose("Dispute");
  await the("textbox", "Reason").fill(job.reason);
  await the("button", "Continue").click();
  await the("button", "Confirm dispute").click();
  await page.getByText("Dispute opened").waitFor();
  await choose("Add note");
  await the("textbox", "Note").fill(job.reason.toLowerCase());
  await the("button", "Save note").click();
  await page.getByText("Note saved").waitFor();
  await choose("Export receipt");
  await page.getByText("Receipt exported").waitFor();
}
