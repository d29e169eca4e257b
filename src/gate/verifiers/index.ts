export { assertion } from "./assertion.js";
export { clipboardProbe } from "./clipboard.js";
export { all, any, not } from "./combine.js";
export { docxProbe } from "./docx.js";
export { type FileProbeOptions, fileProbe } from "./file.js";
export { type HttpProbeOptions, httpProbe } from "./http.js";
export { type OnScreenOptions, onScreen } from "./screen.js";
export type { TextExpectation } from "./text.js";
