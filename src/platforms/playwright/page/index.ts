// The entry of the script that runs in the page. It uses no eval, so it works under any Content Security Policy.
import { API_KEY } from "../protocol.js";
import { Api } from "./api.js";

const key = Symbol.for(API_KEY);
// Frames are read from the top page.
if (window === top && !(key in globalThis)) Object.defineProperty(globalThis, key, { value: new Api() });
