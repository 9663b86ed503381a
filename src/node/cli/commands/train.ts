import { type Command, Option } from "commander";
import type { TrainFlags } from "../actions/train.ts";
import { parseBudget } from "../flag-values.ts";

export function define(command: Command): void {
  command
    .summary("Fit or recalibrate a model on your own runs")
    .description(
      "Fit or recalibrate a model on your own runs, and report cross-validated figures. With no labels, or with " +
        "outcomes alone, it sets the alarm threshold from your runs; with enough labelled episodes it learns the whole " +
        "model. Files named outcomes.tsv and episodes.jsonl among the paths are read as labels.",
    )
    .argument("<path...>", "trace files or folders, in any supported format")
    .option("-o, --output <file>", "where to write the model (default: driftwatch-model.json, if there is none yet)")
    .option(
      "--budget <share>",
      "false-alarm budget: the share of clean runs that may be alerted (default: 4%)",
      parseBudget,
    )
    .option("--outcomes <file>", "a table with the columns session, outcome (pass or fail), task and set")
    .option(
      "--episodes <file>",
      'step labels, a line per run: {"session", "episodes": [{"kind", "from", "evident", "to"}]}',
    )
    .option("--label", "first have your own model label the runs that have no episodes; it asks before it sends them")
    .option("--yes", "with --label: send without asking")
    .option("--model <file>", "the model to recalibrate (default: the built-in one)")
    .addOption(
      new Option("--hold-out <what>", "what cross-validation holds out in turn (default: task)").choices([
        "task",
        "set",
      ]),
    )
    .option("--reports <file>", "write each held-out run's risk, actions and incidents, as JSON lines")
    .option("--json", "print the figures as JSON")
    .action(async (paths: string[], flags: TrainFlags) => (await import("../actions/train.ts")).trainOn(paths, flags));
}
