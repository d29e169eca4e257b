/**
 * Runs in the page, from its own source text, so it may use nothing outside itself and name no inner function.
 * The server draws everything: a press fetches a menu or dialog, and a form's answer is a dialog or the new page.
 */
export function client(): void {
  addEventListener("click", async ({ target }): Promise<void> => {
    const opener = (target as Element).closest<HTMLElement>("[data-opens]");
    if (!opener) {
      if ((target as Element).closest("[data-closes]")) document.querySelector("dialog")?.remove();
      if (!(target as Element).closest("[role=menu]")) document.querySelector("[role=menu]")?.remove();
      return;
    }
    const markup = await (await fetch(opener.dataset.opens ?? "")).text();
    const holder = opener.closest("td") ?? document.body;
    for (const open of document.querySelectorAll("dialog, [role=menu]")) open.remove();
    (markup.startsWith("<dialog") ? document.body : holder).insertAdjacentHTML("beforeend", markup);
    document.querySelector("dialog")?.showModal();
  });

  addEventListener("submit", async (event): Promise<void> => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const body = new URLSearchParams([...new FormData(form)] as string[][]);
    const answer = await (form.method === "post"
      ? fetch(form.action, { method: "POST", body })
      : fetch(`${form.action}?${body}`));
    const markup = await answer.text();
    document.querySelector("dialog")?.remove();
    if (markup.startsWith("<dialog")) document.body.insertAdjacentHTML("beforeend", markup);
    else (document.querySelector("main") as HTMLElement).innerHTML = markup;
    document.querySelector("dialog")?.showModal();
  });
}
