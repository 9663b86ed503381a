import type { SessionSummary } from "./session.ts";

/** The names under which coding agents export their own traces. A person sits at these. */
const CODING_AGENT = /^(?:claude-code|codex(?:[_-]\w+)*|gemini-cli|qwen-code|opencode|github-copilot)$/;
const TRACING_FORMATS = ["otlp", "langfuse", "langsmith"];
/** How the store names the log of a pushed session. */
const PUSHED = "store:pushed/";

/**
 * Whether it is a production run: whoever watches the wall is not the one it replies to. A session that names no
 * service is one if it was traced or pushed, and has no working folder.
 */
export function isUnattended({ service, format, file, cwd }: SessionSummary): boolean {
  if (service !== undefined) return !CODING_AGENT.test(service);
  return cwd === undefined && (TRACING_FORMATS.includes(format) || file.startsWith(PUSHED));
}
