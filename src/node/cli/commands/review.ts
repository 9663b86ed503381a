import { type Command, Option } from "commander";

import type { ReviewFlags } from "../actions/review-sessions.ts";

export function define(command: Command): void {
  command
    .summary("Check each session's last words against its steps")
    .description(
      "Check each session's last words against its steps, by fixed rules and with no key. A pass means only that no " +
        "contradiction was found.",
    )
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option("--all", "describe every session, also if there are many")
    .option("--json", "print one JSON line per session")
    .addOption(new Option("--markdown", "print what each session did, masked, for a pull request").conflicts("json"))
    .option(
      "--ask-model",
      "also send each session, masked, to the model reviewers (needs ANTHROPIC_API_KEY, OPENAI_API_KEY or OPENAI_BASE_URL)",
    )
    .addHelpText("after", "\nExit codes: 0 all passed, 1 a session failed, 2 bad input.")
    .action(async (paths: string[], flags: ReviewFlags) =>
      (await import("../actions/review-sessions.ts")).review(paths, flags),
    );
}
