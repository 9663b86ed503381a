import { requireModel, thresholdFromEnvironment } from "../../../review/providers.ts";
import { lastRound } from "../../../review/run.ts";
import { critiqueOf } from "../../../review/summary.ts";
import { reviewTranscript } from "../../../review/transcript.ts";
import { recordedStages, transcriptOf } from "../../../session/session-review.ts";
import { accountMarkdown } from "../../../share/account-markdown.ts";
import { plural } from "../../../trace/plural.ts";
import { EXIT } from "../exit.ts";
import { readSessions } from "../sessions.ts";
import { printable, warn } from "../terminal.ts";
import { describeCritique, hasDoubts } from "./describe-critique.ts";
import { FEW } from "./many-sessions.ts";
import { placeOf } from "./name-session.ts";

export interface ReviewFlags {
  all?: boolean;
  json?: boolean;
  markdown?: boolean;
  askModel?: boolean;
}

interface Described {
  text: string;
  standing: "failed" | "doubtful" | "passed";
}

/** Of many sessions, only those that need a look are described. The failures come last, nearest the totals. */
function ending(all: readonly Described[], printed: boolean): string[] {
  if (all.length <= FEW) return printed ? [] : all.map(({ text }) => text);
  const textsOf = (wanted: Described["standing"]): string[] =>
    all.flatMap(({ text, standing }) => (standing === wanted ? text : []));
  const [doubtful, failed] = [textsOf("doubtful"), textsOf("failed")];
  const counts = `${failed.length} failed · ${doubtful.length} worth a look · ${textsOf("passed").length} passed`;
  return [
    ...(printed ? [] : [...doubtful, ...failed].map((text) => `${text}\n`)),
    `${plural(all.length, "session")}: ${counts}`,
    `A pass means only that no contradiction was found.${printed ? "" : " --all describes every session."}`,
  ];
}

export async function review(paths: string[], flags: ReviewFlags): Promise<void> {
  const threshold = thresholdFromEnvironment(process.env);
  const model = flags.askModel ? requireModel(process.env) : undefined;
  const described: Described[] = [];
  for await (const session of readSessions(paths, { keep: model || flags.markdown ? "text" : "steps" })) {
    const evidence = critiqueOf(session.review.issues, threshold);
    const critiques = [evidence, ...lastRound(recordedStages(session))];
    if (model) critiques.push(...(await reviewTranscript(await transcriptOf(session), { model, threshold })));
    const passed = critiques.every((critique) => critique.passed);
    if (!passed) process.exitCode ||= EXIT.checkFailed;
    const issues = critiques.flatMap((critique) => critique.issues);
    const { id, warnings } = session;
    // A line that could not be read may be the very step that contradicts the claim.
    for (const warning of warnings) warn(`${id}: ${warning}`);
    if (flags.json) console.log(JSON.stringify({ id, passed, scores: evidence.scores, issues, critiques, warnings }));
    else if (flags.markdown) console.log(printable(await accountMarkdown(session)));
    else {
      const text = [printable(placeOf(session)), ...critiques.map(describeCritique)].join("\n");
      described.push({ text, standing: !passed ? "failed" : critiques.some(hasDoubts) ? "doubtful" : "passed" });
      // A model takes seconds for each session, so its reviews are shown as they come.
      if (flags.all || model) console.log(text);
    }
  }
  for (const line of ending(described, Boolean(flags.all || model))) console.log(line);
}
