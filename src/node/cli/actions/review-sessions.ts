import { requireModel, thresholdFromEnvironment } from "../../../review/providers.ts";
import { lastRound } from "../../../review/run.ts";
import { critiqueOf } from "../../../review/summary.ts";
import { reviewTranscript } from "../../../review/transcript.ts";
import { recordedStages, transcriptOf } from "../../../session/session-review.ts";
import { accountMarkdown } from "../../../share/account-markdown.ts";
import { EXIT } from "../exit.ts";
import { readSessions } from "../sessions.ts";
import { printable } from "../terminal.ts";
import { describeCritique } from "./describe-critique.ts";

export interface ReviewFlags {
  json?: boolean;
  markdown?: boolean;
  askModel?: boolean;
}

export async function review(paths: string[], flags: ReviewFlags): Promise<void> {
  const threshold = thresholdFromEnvironment(process.env);
  const model = flags.askModel ? requireModel(process.env) : undefined;
  for await (const session of readSessions(paths, { keep: model || flags.markdown ? "text" : "steps" })) {
    const evidence = critiqueOf(session.review.issues, threshold);
    const critiques = [evidence, ...lastRound(recordedStages(session))];
    if (model) critiques.push(...(await reviewTranscript(await transcriptOf(session), { model, threshold })));
    const passed = critiques.every((critique) => critique.passed);
    if (!passed) process.exitCode ||= EXIT.checkFailed;
    const issues = critiques.flatMap((critique) => critique.issues);
    const { id, warnings } = session;
    // A line that could not be read may be the very step that contradicts the claim.
    for (const warning of warnings) console.error(printable(`driftwatch: ${id}: ${warning}`));
    if (flags.json) console.log(JSON.stringify({ id, passed, scores: evidence.scores, issues, critiques, warnings }));
    else if (flags.markdown) console.log(printable(await accountMarkdown(session)));
    else console.log([printable(id), ...critiques.map(describeCritique)].join("\n"));
  }
}
