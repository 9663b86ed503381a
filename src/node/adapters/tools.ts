import * as adapter from "../../harness/wrap-tool.ts";
import { withDataFolder } from "../agent/trace-sink.ts";

export { HardInvariantViolation } from "../../gates/invariant-monitor.ts";
export { Escalation } from "../../harness/supervisor.ts";
export type { ToolWatch } from "../../harness/wrap-tool.ts";

export const watchTools: typeof adapter.watchTools = (options = {}) => adapter.watchTools(withDataFolder(options));
