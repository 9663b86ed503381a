import type { Status } from "../events.ts";
import { asObject, asText, type Json } from "../json.ts";
import { type CallResult, exitStatus, withExitCode } from "./content.ts";
import { withoutAdvice } from "./hook-context.ts";

/** Nothing marks a plugin's denial, so only that of our own plugin is known, by its first words. */
const REFUSAL =
  /^(?:Error: )?(?:The user (?:rejected permission|has specified a rule|dismissed this question)|Blocked by a hook: )/;
const ABORTED = /User aborted the command\n<\/(?:\w+_)?metadata>\s*$/;

/** How a call of OpenCode ended, from the `state` of its part, or the like that a plugin is given. */
export function opencodeOutcome(tool: unknown, state: Json, stated: Status): CallResult {
  const metadata = asObject(state.metadata);
  const output = withoutAdvice(asText(state.error ?? state.output));
  let status = stated;
  if (metadata.interrupted === true || (stated === "failed" && REFUSAL.test(output))) status = "refused";
  // A command that was killed, by a person or for its time limit, has a null exit code.
  else if (metadata.exit === null) status = ABORTED.test(output.slice(-100)) ? "refused" : "failed";
  else if (tool === "invalid" || exitStatus(metadata.exit) === "failed") status = "failed";
  return { output: withExitCode(output, metadata.exit), status };
}
