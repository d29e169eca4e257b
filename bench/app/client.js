// A single-page billing app: find a customer, fill in an invoice, confirm it.
const main = document.querySelector("main");

function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (label, onclick) => h("button", { onclick }, label);
const field = (label, control) => h("p", {}, h("label", {}, `${label} `, control));
const show = (title, ...content) => main.replaceChildren(h("h1", {}, title), ...content);
const api = async (path, options) => (await fetch(`/api/${path}`, options)).json();

async function customersScreen() {
  const head = h("tr", {}, ...["Name", "City", "Actions"].map((text) => h("th", {}, text)));
  const rows = (await api("customers")).map(({ id, name, city }) => {
    const open = button("Open", () => customerScreen(id));
    return h("tr", {}, ...[name, city, open].map((cell) => h("td", {}, cell)));
  });
  const body = h("tbody", {}, ...rows);
  const search = h("input", {
    oninput: () => body.replaceChildren(...rows.filter((row) => row.cells[0].textContent.includes(search.value))),
  });
  show("Customers", field("Search", search), h("table", {}, h("thead", {}, head), body));
}

async function customerScreen(id) {
  const customer = await api(`customers/${id}`);
  show(
    customer.name,
    button("New invoice", () => invoiceScreen(customer)),
  );
}

function invoiceScreen({ name }) {
  const amount = h("input");
  const note = h("input");
  const terms = h("select", {}, ...["Net 15", "Net 30", "Net 60"].map((text) => h("option", {}, text)));
  const email = h("input", { type: "checkbox" });

  async function send() {
    const invoice = {
      customer: name,
      amount: amount.value,
      note: note.value,
      terms: terms.value,
      email: email.checked,
    };
    await api("invoices", { method: "POST", body: JSON.stringify(invoice) });
    show("Invoice sent");
  }
  const dialog = h("dialog", { ariaLabel: "Send this invoice?" }, button("Send invoice", send));
  show(
    `New invoice for ${name}`,
    field("Amount", amount),
    field("Note", note),
    field("Terms", terms),
    field("Email a copy", email),
    button("Review invoice", () => dialog.showModal()),
    dialog,
  );
}

customersScreen();
