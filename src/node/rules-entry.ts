/**
 * The rules hook as it is installed: `node rules.cjs --tools MATCHER --agent NAME FILE`. It does what
 * `driftwatch rules hook` does, and starts sooner.
 */
import { readFileSync, writeSync } from "node:fs";
import { messageOf } from "../trace/input-error.ts";
import { answerRulesHook } from "./agents/rules-hook.ts";
import { EXIT } from "./cli/exit.ts";
import { explainFileError } from "./store/file-errors.ts";

async function main([, tools, , agent, file]: string[]): Promise<void> {
  const answer = await answerRulesHook(agent!, file!, readFileSync(0, "utf8"), tools);
  if (answer) writeSync(1, `${JSON.stringify(answer)}\n`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  // Only exit code 2 blocks a call, and a rule that cannot be checked must not let one through.
  console.error(`driftwatch: ${explainFileError(error) ?? messageOf(error)}`);
  process.exitCode = EXIT.badInput;
});
