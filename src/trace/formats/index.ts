import type { Format } from "../format.ts";
import { atif } from "./atif.ts";
import { anthropicMessages, openaiChat } from "./chat.ts";
import { claudeCode } from "./claude-code.ts";
import { claudeStream } from "./claude-stream.ts";
import { cline } from "./cline.ts";
import { codexExec } from "./codex-exec.ts";
import { codexRollout } from "./codex-rollout.ts";
import { copilotCli } from "./copilot-cli.ts";
import { cursor } from "./cursor.ts";
import { geminiCli } from "./gemini-cli.ts";
import { geminiStream } from "./gemini-stream.ts";
import { claudeHooks, hookLog } from "./hook-log.ts";
import { inspect } from "./inspect.ts";
import { langfuse } from "./langfuse.ts";
import { langsmith } from "./langsmith.ts";
import { miniSweAgent } from "./mini-swe-agent.ts";
import { native } from "./native.ts";
import { opencode } from "./opencode.ts";
import { openhands } from "./openhands.ts";
import { otlp } from "./otlp.ts";
import { pi } from "./pi.ts";
import { qwenCode } from "./qwen-code.ts";
import { reviewResult } from "./review-result.ts";
import { stepLog } from "./step-log.ts";
import { sweAgent } from "./swe-agent.ts";
import { taskTrace } from "./task-trace.ts";

/** The formats whose records are not found inside other formats. */
export const DISTINCT_FORMATS: readonly Format[] = [
  pi,
  native,
  claudeHooks,
  hookLog,
  qwenCode,
  claudeCode,
  claudeStream,
  codexRollout,
  taskTrace,
  reviewResult,
  codexExec,
  geminiCli,
  geminiStream,
  opencode,
  copilotCli,
  cline,
  cursor,
  otlp,
  atif,
  sweAgent,
  inspect,
  openhands,
  langsmith,
  langfuse,
];

/** Every format, in the order in which a record is offered to them: the loosest tests come last. */
export const FORMATS: readonly Format[] = [...DISTINCT_FORMATS, stepLog, miniSweAgent, anthropicMessages, openaiChat];
