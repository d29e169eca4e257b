/**
 * Fakes for unit tests, and conformance suites for executors and stores.
 * @module preact-sdk/testing
 */
export type { ConformanceCase } from "./conformance.js";
export { conformanceApp, conformancePage } from "./conformance-app.js";
export { type ExecutorConformanceOptions, type ExecutorFixture, executorConformance } from "./executor-conformance.js";
export { type FakeApp, type FakeExecutor, fakeExecutor } from "./fake-executor.js";
export { type FakeModel, type FakeModelScript, fakeModel } from "./fake-model.js";
export { playbackModel, recordModel } from "./recorded-model.js";
export { type DoerScript, type Hands, type ScriptedDoer, type Sought, scriptedDoer } from "./scripted-doer.js";
export { storeConformance } from "./store-conformance.js";
export { type Content, type Form, type Handler, type Widget, widgets } from "./widgets.js";
