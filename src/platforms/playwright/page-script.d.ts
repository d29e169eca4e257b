/** `page/index.ts` and all that it imports, bundled into one script at build time. */
declare module "virtual:page-script" {
  const source: string;
  export default source;
}
