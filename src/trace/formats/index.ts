import type { Format } from "../format.ts";
import { claudeCode } from "./claude-code.ts";
import { claudeHooks } from "./claude-hooks.ts";
import { claudeStream } from "./claude-stream.ts";
import { codexRollout } from "./codex-rollout.ts";
import { native } from "./native.ts";
import { reviewResult } from "./review-result.ts";
import { taskTrace } from "./task-trace.ts";

/** Every format, in the order in which a record is offered to them: the loosest tests come last. */
export const FORMATS: readonly Format[] = [
  native,
  claudeHooks,
  claudeCode,
  claudeStream,
  codexRollout,
  taskTrace,
  reviewResult,
];
