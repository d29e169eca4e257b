/**
 * Replay where there is no element tree: crops, OCR, screen text and choice models.
 * @module preact-sdk/vision
 */
export type { VisionOptions } from "./executor.js";
export { vision } from "./vision.js";
