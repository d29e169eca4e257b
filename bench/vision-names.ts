// Names in small type, beside the plain names that they could be taken for. Taking one for the other picks a wrong record.
import { vision } from "preact-sdk/vision";
import sharp from "sharp";

const PAIRS = [
  ["Schröder", "Schroder"],
  ["Müller", "Miller"],
  ["Jäger", "Jager"],
  ["Peña", "Pena"],
  ["Martínez", "Martinez"],
  ["François", "Francois"],
  ["Lefèvre", "Lefevre"],
  ["João", "Joao"],
  ["Öztürk", "Ozturk"],
  ["Dvořák", "Dvorak"],
  ["Møller", "Moller"],
  ["Michał", "Michal"],
  ["Søren", "Soren"],
  ["Ørsted", "Orsted"],
  ["Paweł", "Pawel"],
  ["Łukasz", "Lukasz"],
  ["Đorđe", "Dorde"],
  ["Yıldız", "Yildiz"],
  ["Şahin", "Sahin"],
  ["Åberg", "Aberg"],
] as const;
const FONTS = ["DejaVu Sans", "Liberation Sans", "Liberation Serif"];
const PITCH = 48;

async function read(names: string[], font: string, fontSize: number): Promise<(string | undefined)[]> {
  const size = { width: 200, height: PITCH * names.length };
  const lines = names.map((name, at) => `<text x="20" y="${PITCH * at + 30}">${name}</text>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${size.height}">
    <rect width="100%" height="100%" fill="#fff"/><g font-family="${font}" font-size="${fontSize}">${lines.join("")}</g></svg>`;
  const { elements } = await vision({
    platform: "drawn",
    observe: async () => ({ location: "names", size, elements: [] }),
    act: async () => {},
    screenshot: () => sharp(Buffer.from(svg)).png().toBuffer(),
  }).observe();
  return names.map((_, at) => elements.find(({ name, box }) => name && Math.floor(box.y / PITCH) === at)?.name);
}

const counts = { drawn: 0, plainRight: 0, takenForPlain: [] as string[] };
for (const font of FONTS)
  for (const size of [12, 14]) {
    const readings = await read(PAIRS.flat(), font, size);
    for (const [at, [accented, plain]] of PAIRS.entries()) {
      const bare = accented.normalize("NFD").replace(/\p{M}/gu, "");
      const reading = readings[2 * at];
      counts.drawn++;
      counts.plainRight += Number(readings[2 * at + 1] === plain);
      if (reading !== accented && (reading === plain || reading === bare))
        counts.takenForPlain.push(`${accented} (${font} ${size})`);
    }
  }
console.log(`Plain names read right: ${counts.plainRight} of ${counts.drawn}`);
console.log(`Accented names taken for plain ones: ${counts.takenForPlain.length} of ${counts.drawn}`);
console.log(counts.takenForPlain.join(", "));
