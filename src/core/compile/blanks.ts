/** The object without what is undefined or empty, which would only clutter a skill file. */
export function withoutBlanks<T extends object>(object: T): T {
  const isBlank = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isBlank(value))) as T;
}
