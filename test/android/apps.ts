// Apps for the stand-in phone.
import { type App, button, type Glass, list, text, type Widget } from "./glass.js";

export function conformanceApp(): App {
  const first = { status: "Ready", plan: "Free", isChoosing: false, agrees: false };
  let state = { ...first };
  let customers: string[] = [];
  const set = (change: Partial<typeof first>) => () => Object.assign(state, change);
  return {
    launch(glass: Glass): void {
      [state, customers, glass.fields.Name] = [{ ...first }, ["Acme", "Acme Europe", "Globex"], "old text"];
    },
    draw({ fields }: Glass): Widget[] {
      if (state.isChoosing)
        return [list(["Free", "Pro"].map((plan) => ({ ...text(plan), onTap: set({ plan, isChoosing: false }) })))];
      const save = set({ status: `Saved ${fields.Name}` });
      const row = (name: string, index: number): Widget => ({
        class: "LinearLayout",
        children: [text(name), button("Remove", () => customers.splice(index, 1))],
      });
      return [
        { class: "EditText", field: "Name", onEnter: save },
        { class: "EditText", field: "Password", has: { password: true } },
        {
          class: "Spinner",
          has: { "content-desc": "Plan" },
          children: [text(state.plan)],
          onTap: set({ isChoosing: true }),
        },
        {
          class: "CheckBox",
          has: { text: "Agree", checkable: true, checked: state.agrees },
          onTap: set({ agrees: !state.agrees }),
        },
        list(customers.map(row)),
        {
          class: "LinearLayout",
          children: [button("Save", save), { class: "Button", has: { text: "Locked", enabled: false } }],
        },
        text(state.status, "snackbar_text"),
      ];
    },
  };
}

export interface Contact {
  name: string;
  address: string;
  isStarred: boolean;
}

/** A list of contacts, each of which opens a form. */
export function contactsApp(): App & { contacts: Contact[]; seed(names: string[]): void } {
  let open: Contact | undefined;
  let isStarred = false;
  let status = "";
  const contacts: Contact[] = [];
  return {
    contacts,
    seed(names: string[]): void {
      const address = (name: string): string => `Flat 2, The Old Granary, ${name.length} Mill Lane, Upper Slaughter`;
      contacts.splice(0, contacts.length, ...names.map((name) => ({ name, address: address(name), isStarred: false })));
    },
    launch(): void {
      [open, status] = [undefined, ""];
    },
    draw(glass: Glass): Widget[] {
      const row = (contact: Contact): Widget => ({
        class: "LinearLayout",
        children: [text(contact.name, "title"), text("Mobile", "summary")],
        onTap(): void {
          [open, isStarred, glass.fields.Address] = [contact, contact.isStarred, contact.address];
        },
      });
      if (!open) return [text("Contacts"), list(contacts.map(row)), text(status, "snackbar_text")];
      const save = (): void => {
        Object.assign(open ?? {}, { address: glass.fields.Address, isStarred });
        [open, status] = [undefined, "Contact saved"];
      };
      return [
        text(open.name),
        { class: "EditText", field: "Address" },
        {
          class: "LinearLayout",
          children: [text("Starred"), { class: "Switch", has: { checkable: true, checked: isStarred, text: "OFF" } }],
          onTap(): void {
            isStarred = !isStarred;
          },
        },
        button("Save", save),
      ];
    },
  };
}
