import * as adapter from "../../harness/ai-sdk.ts";
import { withDataFolder } from "../trace-sink.ts";

export const watchSteps: typeof adapter.watchSteps = (tools, options = {}) =>
  adapter.watchSteps(tools, withDataFolder(options));
