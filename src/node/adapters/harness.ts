import * as harness from "../../harness/agent.ts";
import { withDataFolder } from "../trace-sink.ts";

export type { AgentOptions, AgentResult, Tool } from "../../harness/agent.ts";
export { fileTools } from "../file-tools.ts";
export { ReviewStore } from "../review-store.ts";
export { shellTool } from "../shell-tool.ts";

export const runAgent: typeof harness.runAgent = (options) => harness.runAgent(withDataFolder(options));
