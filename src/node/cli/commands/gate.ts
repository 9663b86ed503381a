import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_CUTOFF } from "../../../review/score-run.ts";
import { CAUSES, type ViolationCause } from "../../../runs/causes.ts";
import { DEFAULT_SPRT } from "../../../runs/sprt.ts";
import type { GateFlags } from "../actions/gate.ts";
import { parseShare } from "../flag-values.ts";
import { withSettingsFlags } from "../settings-flags.ts";

const HELP = `
All the runs are judged together, in any order. A copy counts once, and so do
the retries of one task. A run is a violation if it broke a rule, was escalated,
failed its review, failed its task or did not finish.

Exit codes: 0 accept, 1 reject, 2 bad input, 3 undecided.`;

const flagOf = (cause: string): string => cause.trim().replaceAll(" ", "-");

function parseCauses(text: string, earlier: ViolationCause[] = []): ViolationCause[] {
  const named = text.split(",").map((word) => CAUSES.find((cause) => flagOf(cause) === flagOf(word)));
  if (named.every((cause) => cause !== undefined)) return [...earlier, ...named];
  throw new InvalidArgumentError(`Choose from ${CAUSES.map(flagOf).join(", ")}.`);
}

export function define(command: Command): void {
  command
    .description("Decide from many runs whether an agent is fit to ship")
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option(
      "--outcomes <file>",
      "a table with the columns session, outcome and task (default: outcomes.csv or .tsv beside the runs)",
    )
    .option("--ignore <causes>", `causes that make no violation: ${CAUSES.map(flagOf).join(", ")}`, parseCauses)
    .option("--report <file>", "also write Markdown for a job summary or, to a file named *.xml, JUnit")
    .option("--stream", "take runs as they arrive, and stop at the first decision")
    .option("--good-rate <share>", "the violation rate that is good enough", parseShare, DEFAULT_SPRT.goodRate)
    .option("--bad-rate <share>", "the violation rate that is too high", parseShare, DEFAULT_SPRT.badRate)
    .option("--alpha <share>", "the chance of accepting an agent at the bad rate", parseShare, DEFAULT_SPRT.alpha)
    .option("--beta <share>", "the chance of rejecting an agent at the good rate", parseShare, DEFAULT_SPRT.beta)
    .addOption(
      new Option("--scorer <name>", "model: also send each clean run, masked, to your model for a score").choices([
        "evidence",
        "model",
      ]),
    )
    .option("--cutoff <share>", "with --scorer model: the lowest score that is clean", parseShare, DEFAULT_CUTOFF)
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", HELP);
  withSettingsFlags(command).action(async (paths: string[], flags: GateFlags) =>
    (await import("../actions/gate.ts")).gate(paths, flags),
  );
}
