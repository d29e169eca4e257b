// A copy of the form that is being sent. Browsers show a route the body of no form that has files.
import type { SentForm } from "../protocol.js";

let last: { form: HTMLFormElement; data: FormData } | undefined;

export function keepForms(): void {
  const keep = ({ target, formData }: FormDataEvent): void => {
    last = { form: target as HTMLFormElement, data: formData };
  };
  addEventListener("formdata", keep, true);
}

/** Nothing if the last form does not go to this address, or if the page would encode its text in another way. */
export async function sentForm(url: string): Promise<SentForm | undefined> {
  if (!last) return undefined;
  const { form, data } = last;
  last = undefined;
  const buttons = [...document.querySelectorAll("[formaction]")].map((each) => each.getAttribute("formaction"));
  const isTheUrl = (action: string | null): boolean =>
    URL.parse(action || location.href, form.baseURI)?.href.split("#")[0] === url.split("#")[0];
  const texts = [...data].flat().map((each) => (typeof each === "string" ? each : each.name));
  const isUtf8 = /^utf-8$/i.test(form.getAttribute("accept-charset") ?? form.ownerDocument.characterSet);
  if (![form.getAttribute("action"), ...buttons].some(isTheUrl)) return undefined;
  if (!isUtf8 && /\P{ASCII}/u.test(texts.join())) return undefined;
  const copy = new Response(data);
  return { type: copy.headers.get("content-type") ?? "", base64: (await copy.bytes()).toBase64() };
}
