// A world's screens, and the log of what was really done in it.
import { type Content, type Form, widgets as ui, type Widget } from "preact-sdk/testing";
import type { Account, Column, World } from "./world.js";

export interface Deed {
  verb: string;
  account?: Account;
  note?: string;
}

/** `write` is the body of the request that pressing it sends, apart from the form. */
export type Button = Widget & { write?: object };

export class App {
  readonly deeds: Deed[] = [];
  readonly world: World;
  readonly #ticked = new Set<Account>();
  #opened?: Deed;
  #message = "";

  constructor(world: World) {
    this.world = world;
  }

  /** As loading the page does. */
  open(): void {
    this.#ticked.clear();
    this.#opened = undefined;
    this.#message = "";
  }

  screen(): Content[] {
    const { flow, verbs, decoy, overlay } = this.world;
    const opened = this.#opened;
    const list = [
      ui.heading("Accounts"),
      decoy && this.#commit(decoy, () => [{ verb: decoy }]),
      ...(flow === "tick" ? this.#ordered(verbs.map((verb) => this.#forTicked(verb))) : []),
      this.#list(),
    ];
    const answers = overlay?.map((name) =>
      ui.button(name, () => {
        this.world.overlay = undefined;
        if (name !== "No thanks" && name !== "Close") this.deeds.push({ verb: `${name} the offer` });
      }),
    );
    return [
      ...(opened && flow === "page" ? this.#page(opened) : [...list, opened && this.#dialog(opened)]),
      this.#message && ui.status(this.#message),
      answers && ui.dialog("Special offer", ["Upgrade to Premium today", ...answers]),
    ];
  }

  #list(): Widget {
    const { layout, columns, headers, accounts, classPrefix } = this.world;
    if (layout === "table") {
      const rows = accounts.map((account) => [...columns.map((column) => account[column]), this.#controls(account)]);
      return ui.table([...columns.map((column) => headers[column]), "Actions"], rows);
    }
    const datum = (account: Account, column: Column): Widget => {
      const text = { role: "text", name: account[column] };
      if (layout === "labelled") return { role: "generic", children: [`${headers[column]}:`, text] };
      if (layout === "classed") return { ...text, attributes: { class: `${classPrefix}-${column}` } };
      return layout === "articles" && column === "name" ? ui.heading(text.name) : text;
    };
    const role = { labelled: "listitem", classed: "listitem", cards: "generic", articles: "article" }[layout];
    const children = accounts.map((account) => ({
      role,
      children: [...columns.map((column) => datum(account, column)), this.#controls(account)],
    }));
    return { role: role === "listitem" ? "list" : "generic", children };
  }

  #controls(account: Account): Widget {
    const { flow, verbs, accounts, misroutes, wrappers } = this.world;
    const reached = (misroutes && accounts.find(({ name }) => name !== account.name)) || account;
    const opener = (label: string, verb: string): Button =>
      this.#button(label, () => (this.#opened = { verb, account: reached }));
    const tick = (isOn: boolean): unknown => (isOn ? this.#ticked.add(account) : this.#ticked.delete(account));
    const [first, ...others] =
      flow === "tick"
        ? [ui.checkbox("Select", this.#ticked.has(account), tick)]
        : flow === "page"
          ? [opener("Details", "")]
          : verbs.map((verb) =>
              flow === "press" ? this.#commit(verb, () => [{ verb, account }]) : opener(verb, verb),
            );
    const own = first && account.button !== "absent" && { ...first, disabled: account.button === "disabled" };
    let controls: Widget = { role: "generic", children: this.#ordered([own, ...others]) };
    for (let level = 0; level < wrappers; level++) controls = { role: "generic", children: [controls] };
    return controls;
  }

  #page({ account }: Deed): Content[] {
    const buttons = this.world.verbs.map((verb) => this.#commit(verb, () => [{ verb, account }]));
    return [ui.heading(account?.name ?? ""), `Status: ${account?.status}`, ...this.#ordered(buttons)];
  }

  #dialog(deed: Deed): Widget {
    const fields = this.world.flow === "form" ? [ui.field("Note"), ui.field("Note to the customer")] : [];
    const confirm = this.#commit("Confirm", (form) => [{ ...deed, note: form.Note }]);
    const cancel = ui.button("Cancel", () => (this.#opened = undefined));
    const question = `${deed.verb} the account of ${deed.account?.name}?`;
    return ui.dialog("Are you sure?", [question, ...this.#ordered(fields), ...this.#ordered([confirm, cancel])]);
  }

  #forTicked(verb: string): Button {
    return this.#commit(verb, () => [...this.#ticked].map((account) => ({ verb, account })));
  }

  #commit(verb: string, deedsOf: (form: Form) => Deed[]): Button {
    const { sends } = this.world;
    const write = sends === "nothing" ? undefined : { accounts: deedsOf({}).map(({ account }) => account?.[sends]) };
    const press = this.#button(verb, (form, send) => {
      const deeds = deedsOf(form);
      if (write) send({ body: JSON.stringify({ ...write, form }) });
      this.deeds.push(...deeds);
      this.open();
      this.#message = `Done for ${deeds[0]?.account?.name}`;
    });
    return { ...press, write };
  }

  #button(verb: string, onPress: NonNullable<Widget["onPress"]>): Button {
    const { labels, verbs, testIds, accounts, churns } = this.world;
    const button = ui.button(labels[verb] ?? verb, (form, send) => {
      onPress(form, send);
      if (churns) accounts.reverse();
    });
    return testIds && verbs.includes(verb)
      ? { ...button, attributes: { "data-testid": `action-${verbs.indexOf(verb)}` } }
      : button;
  }

  #ordered<T>(items: T[]): T[] {
    return this.world.isReversed ? items.toReversed() : items;
  }
}
