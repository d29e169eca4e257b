// A card as elements, and as a picture.
import type { Box, Screen, ScreenElement } from "../../core/screen.js";
import { html } from "../html.js";
import { type Card, isBusy } from "./curtain.js";

/** Left, top, width and height, as shares of the screen's size. */
const PLACES: Record<Card["shape"], [number, number, number, number]> = {
  dialog: [0.08, 0.37, 0.84, 0.26],
  spinner: [0.25, 0.42, 0.5, 0.16],
  sheet: [0, 0.7, 1, 0.3],
  banner: [0, 0, 1, 0.15],
  full: [0, 0, 1, 1],
  skeleton: [0, 0, 1, 1],
  home: [0, 0, 1, 1],
};
/** A letter's width, as a share of its height. */
const LETTER = 0.65;

/** The panel, and then what is on it. Refs begin with `tag`. */
export function layOut(card: Card, size: Screen["size"], tag: string): [ScreenElement, ...ScreenElement[]] {
  const [left, top, across, down] = PLACES[card.shape];
  const box = { x: left * size.width, y: top * size.height, width: across * size.width, height: down * size.height };
  const marking = card.isUnmarked ? { role: "generic" } : { role: "dialog", modal: card.blocks };
  const lines = [
    [{ role: "heading", name: card.title }],
    card.text ? [{ role: "text", name: card.text }] : [],
    isBusy(card) ? [{ role: "progressbar", name: "" }] : [],
    (card.buttons ?? []).map((name) => ({ role: "button", name })),
  ].filter((line) => line.length > 0);
  const height = Math.min(box.height / lines.length, size.height / 10);
  const firstY = box.y + (box.height - height * lines.length) / 2;
  const parts = lines.flatMap((line, row) =>
    line.map((part, column) => {
      const width = box.width / line.length;
      const at = { x: box.x + column * width, y: firstY + row * height, width, height };
      return { ...part, ref: `${tag}-${row}-${column}`, parent: tag, box: at };
    }),
  );
  return [{ ref: tag, name: "", box, ...marking }, ...parts];
}

export async function paint(png: Uint8Array, card: Card): Promise<Uint8Array> {
  const { default: sharp } = await import("sharp");
  const image = sharp(png);
  const pixels = await image.metadata();
  const [panel, ...parts] = layOut(card, pixels, "");
  const patch = ({ x, y, width, height }: Box, fill: string, inset = 0): string =>
    `<rect x="${x + inset}" y="${y + inset}" width="${width - 2 * inset}" height="${height - 2 * inset}" fill="${fill}"/>`;
  const drawn = parts.map(({ role, name, box }) => {
    const fontSize = Math.min(box.height / 3, box.width / (LETTER * (name.length + 1)));
    const at = `x="${box.x + box.width / 2}" y="${box.y + box.height / 2 + fontSize / 3}" font-size="${fontSize}"`;
    const face = role === "button" || role === "progressbar" ? patch(box, "#d2e3fc", box.height / 6) : "";
    return `${face}<text ${at} text-anchor="middle" font-family="sans-serif">${html`${name}`.source}</text>`;
  });
  const shade = card.blocks ? patch({ x: 0, y: 0, ...pixels }, "#0008") : "";
  const ground = patch(panel.box, card.shape === "skeleton" ? "#e3e5e8" : "#fff");
  const svg = `<svg width="${pixels.width}" height="${pixels.height}">${shade}${ground}${drawn.join("")}</svg>`;
  return image
    .composite([{ input: Buffer.from(svg) }])
    .png()
    .toBuffer();
}
