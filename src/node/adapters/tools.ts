import * as adapter from "../../harness/wrap-tool.ts";
import { withDataFolder } from "../trace-sink.ts";

export { Escalation } from "../../harness/supervisor.ts";

export const watchTools: typeof adapter.watchTools = (options = {}) => adapter.watchTools(withDataFolder(options));
