// The entry of the script that runs in the page. It uses no eval, so it works under any Content Security Policy.
import { API_KEY } from "../protocol.js";
import { announceBoxes, announceWindows } from "./announce.js";
import { Api } from "./api.js";
import { keepForms } from "./forms.js";
import { noteSenses } from "./growth.js";

const key = Symbol.for(API_KEY);
if (!(key in globalThis)) {
  // A frame is read from the page around it, unless that is of another origin.
  const api: Api = (frameElement && Reflect.get(parent, key)) || new Api();
  Object.defineProperty(globalThis, key, { value: api });
  announceBoxes(() => api.observe());
  announceWindows();
  keepForms();
  noteSenses();
}
