/**
 * An `agent` fixture for Playwright Test, and skills written out as plain tests.
 * @module preact-sdk/playwright-test
 */
export { type ExportOptions, exportTest } from "./export/test.js";
export { type AgentFixtureOptions, type AgentFixtures, withAgent } from "./fixture.js";
