import * as adapter from "../../harness/wrap-tool.ts";
import { withDataFolder } from "../harness/data-folder.ts";

export { Escalation, type ToolWatch } from "../../harness/wrap-tool.ts";
export { HardInvariantViolation } from "../../rules/invariant-monitor.ts";

export const watchTools: typeof adapter.watchTools = (options = {}) => adapter.watchTools(withDataFolder(options));
