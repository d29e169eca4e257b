// How large a skill may be. This is checked before its schema, which would follow any nesting until the stack ends.
const MAX_LENGTH = 2_000_000;
const MAX_DEPTH = 100;

/** What makes a skill, or a piece of one, too large, if anything does. Data that holds itself is nested too deeply. */
export function excessOf(data: unknown): string | undefined {
  let length = 0;
  const visit = (value: unknown, depth: number): string | undefined => {
    length += typeof value === "string" ? value.length + 1 : 1;
    if (length > MAX_LENGTH) return `it has over ${MAX_LENGTH} characters`;
    if (typeof value !== "object" || value === null) return undefined;
    if (depth > MAX_DEPTH) return `it is nested over ${MAX_DEPTH} levels deep`;
    for (const inner of Array.isArray(value) ? value : Object.values(value)) {
      const excess = visit(inner, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  };
  return visit(data, 1);
}
