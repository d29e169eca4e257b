const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export class Html {
  constructor(readonly source: string) {}
}

type Piece = Html | string | number | false | Piece[];

/** Markup in which every text that is put in stays text. */
export function html(fixed: TemplateStringsArray, ...pieces: Piece[]): Html {
  return new Html(String.raw({ raw: fixed }, ...pieces.map(sourceOf)));
}

function sourceOf(piece: Piece): string {
  if (Array.isArray(piece)) return piece.map(sourceOf).join("");
  return piece instanceof Html
    ? piece.source
    : (piece === false ? "" : String(piece)).replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);
}
