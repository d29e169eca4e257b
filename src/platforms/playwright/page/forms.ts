// A copy of the form that is being sent. Browsers show a route the body of no form that has files, and some of none.
import { COPY_FORM, type CopyForm } from "../protocol.js";
import { intercept } from "./natives.js";

type Entry = [name: string, value: string | File];
/** Text as bytes, one character for each. */
type Encode = (text: string) => string;

let last: { form: HTMLFormElement; data: FormData; sentAt: number } | undefined;

export function keepForms(): void {
  const keep = (event: Event): void => {
    last = { form: event.target as HTMLFormElement, data: (event as FormDataEvent).formData, sentAt: Date.now() };
  };
  // The event does not leave a shadow root, so each is listened to as a form in it may be about to be sent.
  const listenAround = (node: Node): void => node.getRootNode?.().addEventListener("formdata", keep, true);
  addEventListener("formdata", keep, true);
  for (const type of ["click", "keydown"])
    addEventListener(type, (event) => listenAround(event.composedPath()[0] as Node), true);
  for (const name of ["submit", "requestSubmit"]) {
    intercept(HTMLFormElement.prototype, name, (call, args, form) => {
      listenAround(form as Node);
      return call(...args);
    });
  }
  Object.defineProperty(globalThis, Symbol.for(COPY_FORM), { value: copyForm });
}

const copyForm: CopyForm = async ({ url, type }) => {
  if (!last || !goesTo(last.form, url)) return undefined;
  const { form, data, sentAt } = last;
  const lines = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
  const entries = [...data].map(
    ([name, value]): Entry => [lines(name), typeof value === "string" ? lines(value) : value],
  );
  const encode = encoderOf(form, entries.flat().map(textOf).join());
  if (!encode) return undefined;
  const parts = bodyOf(entries, type, encode).map((part) =>
    typeof part === "string" ? Uint8Array.from(part, (byte) => byte.charCodeAt(0)) : part,
  );
  return { sentAt, base64: (await new Blob(parts).bytes()).toBase64() };
};

function goesTo(form: HTMLFormElement, url: string): boolean {
  const buttons = [...(form.getRootNode() as ParentNode).querySelectorAll("[formaction]")];
  return [form.getAttribute("action"), ...buttons.map((each) => each.getAttribute("formaction"))].some(
    (action) => URL.parse(action || location.href, form.baseURI)?.href.split("#")[0] === url.split("#")[0],
  );
}

/** Nothing if the texts need an encoding other than UTF-8 and the page's own, which are all that a script can write. */
function encoderOf(form: HTMLFormElement, texts: string): Encode | undefined {
  const asked = form.getAttribute("accept-charset")?.split(/[\s,]/)[0] || document.characterSet;
  const bytesOf = (escaped: string): string =>
    escaped.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (/^utf-?(8|16)/i.test(asked) || /^\p{ASCII}*$/u.test(texts)) return (text) => bytesOf(encodeURIComponent(text));
  if (new TextDecoder(asked).encoding !== document.characterSet.toLowerCase()) return undefined;
  // A link's query is written in the page's encoding.
  const link = document.createElement("a");
  return (text) => {
    link.href = `http://host/?${text.replace(/\p{ASCII}/gu, percent)}`;
    return bytesOf(link.search.slice(1));
  };
}

function bodyOf(entries: Entry[], type: string, encode: Encode): (string | File)[] {
  const boundary = /boundary=(.+)/.exec(type)?.[1];
  if (type.startsWith("text/plain")) return entries.map(([name, value]) => encode(`${name}=${textOf(value)}\r\n`));
  if (!boundary) {
    const escaped = (each: string | File): string =>
      encode(textOf(each))
        .replace(/[^\w*. -]/g, percent)
        .replaceAll(" ", "+");
    return [entries.map((entry) => entry.map(escaped).join("=")).join("&")];
  }
  const quoted = (text: string): string => `"${encode(text).replace(/["\r\n]/g, percent)}"`;
  const parts = entries.flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value === "string") return `${head}\r\n\r\n${encode(value)}\r\n`;
    const kind = value.type || "application/octet-stream";
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${kind}\r\n\r\n`, value, "\r\n"];
  });
  return [...parts, `--${boundary}--\r\n`];
}

function textOf(value: string | File): string {
  return typeof value === "string" ? value : value.name;
}

function percent(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}
