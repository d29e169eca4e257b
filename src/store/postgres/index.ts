/**
 * A store and a job queue that many machines share.
 * @module preact-sdk/postgres
 */
export type { PostgresOptions } from "./database.js";
export { type JobQueue, jobQueue, type QueueOptions, type SendOptions } from "./queue.js";
export { type PostgresStore, postgresStore } from "./store.js";
export type { WorkOptions } from "./worker.js";
