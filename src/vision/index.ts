/**
 * Replay where there is no element tree: crops, OCR, screen text and choice models.
 * @module preact-sdk/vision
 */
export type { Choice, Scores } from "../core/model/choice.js";
export type { TextFrame, TextItem } from "../core/screen-text.js";
export { type ChoiceDoerOptions, choiceDoer } from "./choice/doer.js";
export { type ChoiceModel, type ChoiceModelOptions, choiceModel } from "./choice/model.js";
export type { VisionOptions } from "./executor.js";
export { type FrameRecorder, type ReadFramesOptions, readFrames, recordFrames } from "./text/frames.js";
export { parseScreenText } from "./text/parse.js";
export { renderScreenText } from "./text/render.js";
export { vision } from "./vision.js";
