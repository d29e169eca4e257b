export { assertion } from "./assertion.js";
export { all, any, not } from "./combine.js";
export { type FileProbeOptions, fileProbe } from "./file.js";
export { type HttpProbeOptions, httpProbe } from "./http.js";
export { type OnScreenOptions, onScreen } from "./screen.js";
