import type { Element, Node } from "@xmldom/xmldom";
import { PreactError } from "../../core/errors.js";
import type { Verifier } from "../../core/verifier.js";
import { type FileProbeOptions, probeFile } from "./file.js";

const BODY = "word/document.xml";
const MAX_BODY_BYTES = 50_000_000;
const MARKS: Record<string, string> = { tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** Tracked deletions, a paragraph's tab stops, and the second copy of a text box that is kept for old readers. */
const UNSEEN: ReadonlySet<string | null> = new Set(["del", "moveFrom", "pPr", "Fallback"]);

/** Passes if a Word document exists and its body holds what it should. Each paragraph is a line. */
export function docxProbe(options: FileProbeOptions): Verifier {
  return probeFile("docxProbe", options, bodyText);
}

async function bodyText(bytes: Buffer): Promise<string | undefined> {
  const [{ unzipSync }, { DOMParser, onErrorStopParsing }] = await Promise.all([
    import("fflate"),
    import("@xmldom/xmldom"),
  ]);
  const isBody = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (name !== BODY || originalSize <= MAX_BODY_BYTES) return name === BODY;
    throw new PreactError("verifier_error", "The document's body is over 50 MB. Verify it with a function.");
  };
  try {
    const xml = new TextDecoder().decode(unzipSync(bytes, { filter: isBody })[BODY]);
    return textIn(new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, "text/xml"));
  } catch (error) {
    if (PreactError.is(error)) throw error;
    // The app may be halfway through saving it, so this is a no and not an error.
    return undefined;
  }
}

function textIn(node: Node): string {
  const { localName } = node as Element;
  if (UNSEEN.has(localName)) return "";
  if (localName === "t") return node.textContent ?? "";
  const inner = MARKS[localName ?? ""] ?? Array.from(node.childNodes ?? [], textIn).join("");
  return localName === "p" ? `${inner}\n` : inner;
}
