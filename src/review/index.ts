export type { Critique, Issue } from "./critique.ts";
export { type Episode, EvidenceReviewer, reviewEpisode } from "./evidence.ts";
export { type LoopOptions, runTask } from "./loop.ts";
export { type Model as ChatModel, ModelError, scriptedModel } from "./model.ts";
export { connectModel, modelFromEnvironment, requireModel } from "./providers.ts";
export type { Route, Task as ReviewTask } from "./router.ts";
export { DecisionRefused, type ReviewRun, type RunResult, ratesOf, resultOf, type Stage } from "./run.ts";
export { traceOf } from "./run-trace.ts";
export { evidenceScorer, modelScorer } from "./scorer.ts";
