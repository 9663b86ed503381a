import * as adapter from "../../harness/langgraph.ts";
import { withDataFolder } from "../harness/data-folder.ts";

export type { Destination, GraphOversight, GraphWatch } from "../../harness/langgraph.ts";

export const watchGraph: typeof adapter.watchGraph = (options = {}) => adapter.watchGraph(withDataFolder(options));
