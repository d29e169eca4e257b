/** The ID of the last element that a model has been shown with this text, looking only after the last `after`. */
export function idIn(shown: string, text: string, after?: string): number {
  const lines = shown.split("\n").filter((line) => /^[=+]?\d+ /.test(line));
  const line = after
    ? lines.slice(lines.findLastIndex((each) => each.endsWith(` ${after}`))).find((each) => each.includes(text))
    : lines.findLast((each) => each.includes(text));
  if (!line) throw new Error(`The model was not shown ${text}`);
  return Number(/\d+/.exec(line)?.[0]);
}
