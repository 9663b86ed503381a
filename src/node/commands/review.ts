import type { Command } from "commander";
import type { Critique } from "../../review/critique.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";

export function define(command: Command): void {
  command
    .summary("Check each session's last words against its steps")
    .description(
      "Check each session's last words against its steps, by fixed rules and with no key. A pass means only that no " +
        "contradiction was found. Exits 1 if a session fails, and 2 if a file is no trace.",
    )
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option("--json", "print one JSON line per session")
    .option("--ask-model", "also send each session, masked, to the model reviewers (needs a key; see docs/review.md)")
    .action(review);
}

async function review(paths: string[], flags: { json?: boolean; askModel?: boolean }): Promise<void> {
  const [{ readSessions }, sessionReview, providers, { reviewTranscript }, { describeCritique }, { lastRound }] =
    await Promise.all([
      import("../sessions.ts"),
      import("../../monitor/session-review.ts"),
      import("../../review/providers.ts"),
      import("../../review/transcript.ts"),
      import("../describe-critique.ts"),
      import("../../review/run.ts"),
    ]);
  const threshold = providers.thresholdFromEnvironment(process.env);
  const model = flags.askModel ? providers.requireModel(process.env) : undefined;
  for await (const session of readSessions(paths, { keep: "text" })) {
    const evidence = (await sessionReview.reviewSession(session, threshold)).session();
    const critiques: Critique[] = [evidence, ...lastRound(sessionReview.recordedStages(session))];
    if (model) {
      critiques.push(...(await reviewTranscript(await sessionReview.transcriptOf(session), { model, threshold })));
    }
    const passed = critiques.every((critique) => critique.passed);
    if (!passed) process.exitCode ||= EXIT.checkFailed;
    const issues = critiques.flatMap((critique) => critique.issues);
    const { id, warnings } = session;
    // A line that could not be read may be the very step that contradicts the claim.
    for (const warning of warnings) console.error(printable(`driftwatch: ${id}: ${warning}`));
    if (flags.json) console.log(JSON.stringify({ id, passed, scores: evidence.scores, issues, critiques, warnings }));
    else console.log([printable(id), ...critiques.map(describeCritique)].join("\n"));
  }
}
