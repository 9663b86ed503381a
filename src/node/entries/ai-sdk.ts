import * as adapter from "../../harness/ai-sdk.ts";
import { withDataFolder } from "../harness/data-folder.ts";

export type { AiSdkWatch } from "../../harness/ai-sdk.ts";

export const watchSteps: typeof adapter.watchSteps = (tools, options = {}) =>
  adapter.watchSteps(tools, withDataFolder(options));
