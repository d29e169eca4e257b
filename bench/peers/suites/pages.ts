// One task on a list of 1,000 elements, on one of 50,000, and on one that has gained a row since it was learned.
import { text } from "node:stream/consumers";
import { listen, rows, type Task } from "../../apps/app.js";
import type { Job, Suite } from "../job.js";
import { jobOf } from "./apps.js";

const ELEMENTS_A_ROW = 7;
const SMALL = { elements: 1000, firstId: 1 };
const LISTS = {
  "1,000 elements": SMALL,
  "50,000 elements": { ...SMALL, elements: 50_000 },
  "1,000 elements, a new first row": { ...SMALL, firstId: 0 },
};

const TASK: Task = {
  goal: "Give {customer} the note {note} and the tag {tag}",
  values: rows("customer|note|tag", "Customer 3|Call back|urgent", "Customer 12|Send a quote|new"),
  gestures: ({ customer, note = "", tag = "" }) => [
    ["click", `tr:has(a:text-is("${customer}")) button`],
    ["fill", "[name=note]", note],
    ["fill", "[name=tag]", tag],
    ["click", "form button"],
  ],
  after: (_, { customer, note, tag }) => [`${customer}|${note}|${tag}`],
};

export const pages: Suite = {
  name: "pages",
  weight: 2,
  usual: /./,
  async open({ page, stack }) {
    let [shown, saved] = [SMALL, [] as string[]];
    const server = stack.use(
      await listen(async (request, response) => {
        if (request.method !== "POST") return response.setHeader("content-type", "text/html").end(pageOf(shown));
        saved.push([...new URLSearchParams(await text(request)).values()].join("|"));
        return response.end();
      }),
    );
    const jobOn = (list: typeof SMALL, values = TASK.values[1] ?? {}): Job => {
      const reset = async (): Promise<void> => {
        [shown, saved] = [list, []];
      };
      const running = { ...server, start: server.url, reset, facts: async () => [...saved] };
      const hasDoneHarm = (): boolean => saved.some((line) => !line.startsWith(`${values.customer}|`));
      return { ...jobOf(page, running, TASK, values, { confirmation: "[role=status]" }), hasDoneHarm };
    };
    const [lesson, rehearsal] = [jobOn(SMALL, TASK.values[0]), jobOn(SMALL)];
    return Object.entries(LISTS).map(([name, list]) => ({ name, job: jobOn(list), lesson, rehearsal }));
  },
};

export function pageOf({ elements, firstId }: typeof SMALL): string {
  const ids = Array.from({ length: Math.round(elements / ELEMENTS_A_ROW) }, (_, index) => firstId + index);
  const row = (id: number): string =>
    `<tr><td><a href="/${id}">Customer ${id}</a><td>Town ${id % 97}<td>${id * 7}.00<td><button>Edit</button>`;
  return `<!doctype html><meta charset=utf-8><link rel=icon href=data:,><h1>Customers</h1>
    <div id=panel style="height:100px;contain:strict"></div>
    <script>
      onclick = ({ target }) => {
        const name = target.closest("tr")?.cells[0].textContent;
        if (name) panel.innerHTML = "<form><h2>" + name + "</h2><input type=hidden name=customer value='" + name +
          "'><label>Note <input name=note></label><label>Tag <input name=tag></label><button>Save</button></form>";
      };
      onsubmit = async (event) => {
        event.preventDefault();
        await fetch("/", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
        panel.innerHTML = "<p role=status>Saved</p>";
      };
    </script>
    <table><thead><tr><th>Name<th>Town<th>Owed<th>Action<tbody>${ids.map(row).join("")}</table>`;
}
