/** A Python program's source, put into the bundle at build time. */
declare module "*.py" {
  const source: string;
  export default source;
}
