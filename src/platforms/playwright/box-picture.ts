import type { Screen } from "../../core/screen.js";
import { BOX_REFS } from "./box.js";

const MAX_CHARACTERS = 90;

/** The browser's box as a PNG, with each part where the screen says that it is. */
export async function pictureOfBox({ size, elements }: Screen): Promise<Uint8Array> {
  const { default: sharp } = await import("sharp");
  const parts = elements
    .filter(({ parent }) => parent === BOX_REFS.dialog)
    .map(({ role, name, value, box }) => {
      const text = [...(value ?? name)]
        .slice(0, MAX_CHARACTERS)
        .map((character) => `&#${Math.max(32, character.codePointAt(0) ?? 0)};`);
      const { x, y, width, height } = box;
      return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${role === "button" ? "#dde6f7" : "#fff"}" stroke="#777"/>
      <text x="${x + width / 2}" y="${y + height / 2 + 5}" text-anchor="middle" font-family="sans-serif" font-size="15">${text.join("")}</text>`;
    });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${size.height}"><rect width="100%" height="100%" fill="#ccc"/>${parts.join("")}</svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}
