const UTF_16_MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** Editors on Windows begin a file with a mark of its encoding, which `TextDecoder` then leaves out of the text. */
export function encodingOf(bytes: Uint8Array): string {
  return UTF_16_MARKS[bytes.subarray(0, 2).join()] ?? "utf-8";
}
