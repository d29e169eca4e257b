/** `mac.ts`, bundled at build time. */
declare module "virtual:pill-mac" {
  const source: string;
  export default source;
}

/** The text of `tk.tcl`. */
declare module "virtual:pill-tk" {
  const source: string;
  export default source;
}
