import * as harness from "../../harness/agent.ts";
import { readMarks, withDataFolder } from "../harness/data-folder.ts";

export type { AgentOptions, AgentResult, Tool } from "../../harness/agent.ts";
export { fileTools } from "../harness/file-tools.ts";
export { shellTool } from "../harness/shell-tool.ts";
export { ReviewStore } from "../store/review-store.ts";

export const runAgent: typeof harness.runAgent = async (options) => {
  if (options.trace === undefined) await readMarks();
  return harness.runAgent(withDataFolder(options));
};
