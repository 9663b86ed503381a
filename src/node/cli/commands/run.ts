import { type Command, InvalidArgumentError } from "commander";
import type { RunFlags } from "../actions/run.ts";
import { parseCount } from "../flag-values.ts";
import { withJudgeFlags } from "../judge-flags.ts";
import { withSettingsFlags } from "../settings-flags.ts";

function addNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.every((name) => /^[\w.()-]+$/.test(name))) return [...earlier, ...names];
  throw new InvalidArgumentError("Give the names of variables without their values, as in NODE_ENV,HTTPS_PROXY.");
}

export function define(command: Command): void {
  command
    .summary("Have a model do a task under the Monitor, and review its result")
    .description(
      "Have a model do a task under the Monitor, and review its result. The task and whatever the tools read go to " +
        "the model: set ANTHROPIC_API_KEY or OPENAI_API_KEY (LLM_MODEL names the model), or OPENAI_BASE_URL for a " +
        "local one.",
    )
    .argument("[task]", "what to do")
    .option("--dir <folder>", "the working folder, which file tools cannot leave (default: the current one)")
    .option("--shell", "let the model run shell commands, with your rights and no sandbox")
    .option("--pass-env <names>", "with --shell: more environment variables for commands, comma-separated", addNames)
    .option("--max-steps <count>", "stop after this many tool calls (default: 50)", parseCount)
    .option("--plan [file]", "work under the task driver, step by step; without a file, the model writes the plan")
    .option("--fuel <count>", "with --plan: how many attempts the task may take (default: 30)", parseCount)
    .option("--workspace <id>", "carry on with a task that --plan began")
    .option("--demo", "run a scripted task in a temporary folder; needs no key")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExit codes: 0 passed review, 1 unverified or escalated, 2 bad input, 3 unfinished.");
  withSettingsFlags(withJudgeFlags(command)).action(async (task: string | undefined, flags: RunFlags) => {
    if (flags.passEnv && !flags.shell) command.error("error: --pass-env needs --shell");
    if (flags.plan !== undefined || flags.workspace !== undefined)
      await (await import("../actions/run-plan.ts")).runPlan(task, flags);
    else if (flags.fuel !== undefined) command.error("error: --fuel needs --plan");
    else await (await import("../actions/run.ts")).runCommand(task, flags);
  });
}
