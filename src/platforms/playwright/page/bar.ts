// The bar that a person who is teaching sees. It sits outside the body, so it is no part of any screen.
const BAR_STYLE =
  "all:initial;position:fixed;z-index:2147483647;bottom:12px;left:50%;translate:-50%;display:flex;gap:12px;align-items:center;max-width:80vw;padding:8px 8px 8px 16px;border-radius:22px;background:#1c1c22e6;color:#fff;font:14px system-ui,sans-serif;pointer-events:none";
const BUTTON_STYLE =
  "padding:5px 16px;border:0;border-radius:16px;background:#fff;color:#1c1c22;font:inherit;font-weight:600;cursor:pointer;pointer-events:auto";

let bar: HTMLElement | undefined;

/** With no text, takes the bar away. */
export function showBar(text: string | undefined, onDone?: () => void): void {
  bar?.remove();
  bar = undefined;
  if (text === undefined) return;
  const button = document.createElement("button");
  button.textContent = "Done";
  button.style.cssText = BUTTON_STYLE;
  // Taking focus would make the app think that a field was left.
  button.onmousedown = (event): void => event.preventDefault();
  button.onclick = (event): void => void (event.isTrusted && onDone?.());
  bar = document.createElement("preact-sdk-bar");
  bar.style.cssText = BAR_STYLE;
  bar.attachShadow({ mode: "open" }).append(`Recording: ${text}`, button);
  const attach = (): void => void (bar && document.documentElement.append(bar));
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", attach);
  else attach();
}

export function isBar({ target }: Event): boolean {
  return target === bar;
}
