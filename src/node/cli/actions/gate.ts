import type { Scored } from "../../../review/score-run.ts";
import type { Batch, JudgedRun } from "../../../runs/batch.ts";
import type { ViolationCause } from "../../../runs/causes.ts";
import { gateRuns, violationOf } from "../../../runs/gate.ts";
import { Sprt, type SprtSettings } from "../../../runs/sprt.ts";
import {
  batchRemarks,
  explainGate,
  explainRate,
  explainSettings,
  gateRemarks,
  percent,
  unusualSettings,
} from "../../../runs/wording.ts";
import type { Session } from "../../../session/session.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { checkedBatch, inputOf, readBatch, requireMatches, sessionsIn } from "../batch.ts";
import { EXIT } from "../exit.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { columns, paragraphs, printable } from "../terminal.ts";

export interface GateFlags extends SettingsFlags, SprtSettings {
  outcomes?: string;
  ignore?: ViolationCause[];
  report?: string;
  stream?: boolean;
  /** `evidence` is the review that every run gets. */
  scorer?: "evidence" | "model";
  cutoff: number;
  json?: boolean;
}

const EXITS = { accept: EXIT.fine, reject: EXIT.checkFailed, undecided: EXIT.undecided };
const VIOLATIONS_LISTED = 20;

const nameOf = ({ id, file }: JudgedRun): string => (file.includes(id) ? file : `${id} in ${file}`);

async function modelScorerFor({ cutoff }: GateFlags): Promise<(session: Session) => Promise<Scored>> {
  const [{ transcriptOf }, { scoreRun }, { modelScorer }, providers] = await Promise.all([
    import("../../../session/session-review.ts"),
    import("../../../review/score-run.ts"),
    import("../../../review/scorer.ts"),
    import("../../../review/providers.ts"),
  ]);
  const scorer = modelScorer({
    model: providers.requireModel(process.env),
    threshold: providers.thresholdFromEnvironment(process.env),
  });
  return async (session) => scoreRun(scorer, await transcriptOf(session), { cutoff });
}

/** Reads the runs that the verdict rests on, and adds to `scores` what a model says of them. */
async function read(
  paths: string[],
  flags: GateFlags,
  scores: Map<JudgedRun, Scored>,
): Promise<Batch & { unusual: string[] }> {
  const test = new Sprt(flags);
  const settings = await settingsFrom(flags);
  const unusual = unusualSettings(settings, flags.ignore, flags.model);
  if (flags.stream) {
    if (flags.scorer === "model") throw new InputError("--scorer model judges a finished batch. Leave out --stream.");
    const { readStream } = await import("./gate-stream.ts");
    const decides = (run: JudgedRun): boolean =>
      test.update(violationOf(run, flags.ignore) !== undefined) !== "undecided";
    return { ...(await readStream(paths, flags.outcomes, settings, decides)), unusual };
  }
  if (flags.scorer !== "model") return { ...(await readBatch(paths, flags.outcomes, settings)), unusual };

  const score = await modelScorerFor(flags);
  const sessions = new Map<string, Session>();
  const input = await inputOf(paths, flags.outcomes);
  for await (const session of sessionsIn(input, { settings, keep: "text" })) sessions.set(session.key, session);
  const batch = checkedBatch([...sessions.values()], input, paths);
  requireMatches(batch);
  // Asking a model costs money. A score can only add a violation, so nothing undoes a rejection.
  let rejected = gateRuns(batch.runs, flags).decision === "reject";
  for (const run of batch.runs) {
    if (rejected || violationOf(run, flags.ignore)) continue;
    const scored = await score(sessions.get(run.key)!);
    scores.set(run, scored);
    if (!scored.violation) continue;
    run.causes.push(scored.fault === undefined ? "low score" : "no score");
    rejected = gateRuns(batch.runs, flags).decision === "reject";
  }
  return { ...batch, unusual };
}

export async function gate(paths: string[], flags: GateFlags): Promise<void> {
  const reports = flags.report === undefined ? undefined : await import("./ci-report.ts");
  reports?.checkReportFile(flags.report!);
  const scores = new Map<JudgedRun, Scored>();
  const batch = await read(paths, flags, scores);
  requireMatches(batch);
  const { runs, leftOut, tables, unusual } = batch;
  const verdict = gateRuns(runs, flags);
  process.exitCode = EXITS[verdict.decision];

  const faultOf = (run: JudgedRun): string | undefined => {
    const causes = run.causes.filter((cause) => !flags.ignore?.includes(cause)).join(", ");
    const fault = scores.get(run)?.fault;
    return fault === undefined ? causes || undefined : `${causes} (${fault})`;
  };
  const { goodRate, badRate, alpha, beta } = flags;
  const heading = `${explainGate(verdict)} (good rate ${percent(goodRate)}, bad rate ${percent(badRate)}).`;
  const lead = [...explainSettings(unusual), explainRate(verdict)];
  const causes = Object.entries(verdict.causes).flatMap(([cause, count]) =>
    count > 0
      ? [[flags.ignore?.includes(cause as ViolationCause) ? `${cause} (ignored)` : cause, count.toLocaleString("en")]]
      : [],
  );
  const violations = runs.flatMap((run) => (faultOf(run) ? [[faultOf(run)!, nameOf(run)]] : []));
  const unscored = verdict.causes["no score"];
  const remarks = [
    ...(unscored ? [`The scorer failed on ${plural(unscored, "run")}, counted as violations.`] : []),
    ...gateRemarks(verdict, runs),
    ...batchRemarks(batch),
  ];

  reports?.writeReport(flags.report!, {
    title: "Driftwatch gate",
    verdict: heading,
    failed: verdict.decision !== "accept",
    remarks: [...lead, ...remarks],
    tables: [
      { title: "Causes", rows: [["Cause", "Runs"], ...causes] },
      { title: "Violations", rows: [["Causes", "Run"], ...violations] },
    ],
    cases: runs.map((run) => ({ name: nameOf(run), fault: faultOf(run) })),
  });
  if (flags.json) {
    const listed = runs.map((run) => ({
      id: run.id,
      file: run.file,
      task: run.task ?? null,
      passed: run.passed ?? null,
      agentVersion: run.agentVersion ?? null,
      violation: violationOf(run, flags.ignore) ?? null,
      causes: run.causes,
      score: scores.get(run)?.score,
      scorerFault: scores.get(run)?.fault,
    }));
    const settings = { goodRate, badRate, alpha, beta, unusual };
    console.log(
      JSON.stringify({ version: 1, ...verdict, settings, skipped: leftOut.idle, leftOut, tables, runs: listed }),
    );
  } else {
    const more = violations.length > VIOLATIONS_LISTED ? ["  … (--json lists them all)"] : [];
    const listed = [...columns(violations.slice(0, VIOLATIONS_LISTED)), ...more];
    console.log(printable(paragraphs([heading, ...lead, ...columns(causes)], listed, remarks)));
  }
  // Whatever still writes to the pipe would keep the process alive.
  if (flags.stream) process.stdin.destroy();
}
