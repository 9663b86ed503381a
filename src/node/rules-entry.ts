/**
 * The rules hook as it is installed: `node rules.cjs --tools MATCHER --agent NAME FILE`. It does what
 * `driftwatch rules hook` does, and starts sooner.
 */
import { runRulesHook } from "./agents/rules-hook.ts";

const [, tools, , agent, file] = process.argv.slice(2);
void runRulesHook(agent!, file!, tools);
