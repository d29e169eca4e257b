// Controls that show a picture and no words.
import { givenName, hintedName } from "./aria.js";
import { Item } from "./item.js";

/** Something with no text or role that a person can see is meant to be clicked. */
export function addIcon(element: HTMLElement, into: Item[]): void {
  if (!element.hasAttributes() || (!element.hasAttribute("onclick") && getComputedStyle(element).cursor !== "pointer"))
    return;
  const item = new Item(element, "button", givenName(element) || hintedName(element));
  if (!item.name) markIcon(item);
  into.push(item);
}

export function markIcon(item: Item): void {
  const { element } = item;
  const picture =
    element.localName === "img" ? element : (element.querySelector("use, img") ?? element.querySelector("[class]"));
  const icon =
    picture?.getAttribute("href") ?? picture?.getAttribute("src")?.split("/").at(-1) ?? picture?.getAttribute("class");
  if (icon) item.setAttribute("icon", icon.slice(0, 100));
}
