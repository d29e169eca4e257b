import type { Secret } from "./secret.js";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type Params = Record<string, string | number | boolean | Secret | string[]>;
/** By the `as` names of read actions. A plain read gives a string. */
export type Outputs = Record<string, Json>;

/** Parameters as they are typed and shown. */
export type Values = Record<string, string>;
