/**
 * Measuring agents.
 * @module preact-sdk/eval
 */
export type { ScriptLocator, ScriptPage } from "./arena/script.js";
export { type Arena, type ArenaOptions, startArena } from "./arena/server.js";
export { type ArenaFamily, type ArenaState, type ArenaVariant, arenaMutations, type Invoice } from "./arena/state.js";
export type { ArenaTask } from "./arena/tasks.js";
export type { Interruption } from "./perturb/cards.js";
export { mustSurvive, type SurvivalOptions } from "./perturb/gate.js";
export { logRecovery } from "./perturb/log.js";
export { interruption, type Profile, type ProfileName, perturb, profiles } from "./perturb/profiles.js";
