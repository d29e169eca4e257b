/** `page/index.tsx` and all that it imports, bundled at build time. */
declare module "virtual:studio-script" {
  const source: string;
  export default source;
}

/** `page/style.css` and all that it imports. */
declare module "virtual:studio-style" {
  const source: string;
  export default source;
}
