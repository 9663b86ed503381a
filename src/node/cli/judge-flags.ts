import type { Command } from "commander";
import type { Judge } from "../../judge/judge.ts";
import { InputError } from "../../trace/input-error.ts";
import { plural } from "../../trace/plural.ts";
import { parseCount } from "./flag-values.ts";
import { printable, warn } from "./terminal.ts";

export interface JudgeFlags {
  judge?: boolean;
  judgeCalls?: number;
}

/** The options of every command that watches an agent live. */
export function withJudgeFlags(command: Command): Command {
  return command
    .option("--judge", "when in doubt, send the latest steps, masked, to your own model for a second opinion")
    .option("--judge-calls <count>", "with --judge: the most calls in any 24 hours (default: 100)", parseCount);
}

/** Says what will be sent, and where, before anything is. */
export async function judgeFrom({ judge: wanted, judgeCalls }: JudgeFlags): Promise<Judge | undefined> {
  if (!wanted && judgeCalls !== undefined) throw new InputError("--judge-calls needs --judge.");
  if (!wanted) return undefined;
  const [{ Judge }, { WINDOW_STEPS }, { destinationOf }, { requireModel }] = await Promise.all([
    import("../../judge/judge.ts"),
    import("../../judge/consultation.ts"),
    import("../../judge/prompt.ts"),
    import("../../review/providers.ts"),
  ]);
  const model = requireModel(process.env);
  const judge = new Judge({ model, maxCalls: judgeCalls, onWarning: warn });
  console.error(
    printable(
      `When in doubt, an agent's prompts and last ${WINDOW_STEPS} steps go to ${destinationOf(model)}, clipped and ` +
        `with likely secrets masked: at most ${plural(judge.maxCalls, "call")} in 24 hours.`,
    ),
  );
  return judge;
}
