import * as harness from "../../harness/agent.ts";
import { withDataFolder } from "../agent/trace-sink.ts";

export type { AgentOptions, AgentResult, Tool } from "../../harness/agent.ts";
export { fileTools } from "../agent/file-tools.ts";
export { shellTool } from "../agent/shell-tool.ts";
export { ReviewStore } from "../storage/review-store.ts";

export const runAgent: typeof harness.runAgent = (options) => harness.runAgent(withDataFolder(options));
