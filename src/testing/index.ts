/**
 * Fakes for unit tests, and conformance suites for executors and stores.
 * @module preact-sdk/testing
 */
export type { ConformanceCase } from "./conformance.js";
export { storeConformance } from "./store-conformance.js";
