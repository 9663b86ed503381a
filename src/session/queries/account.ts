/** "What it did": the review's ledger for one turn or for the whole session, with the sub-agents' work folded in. */
import type { Issue } from "../../review/critique.ts";
import type { ChangedFile, CheckRun, EffectRun, TurnRecord } from "../../review/evidence/ledger.ts";
import { fails, gravestFirst, ofSubAgent } from "../../review/summary.ts";
import { KIND_WORDS } from "../../review/wording.ts";
import { plural } from "../../trace/plural.ts";
import type { Session } from "../session.ts";

export interface Account {
  standing: "failed" | "doubtful" | "passed";
  /** The answer to "can I merge this?": the review in a few words, and how the work stands. */
  headline: string;
  answer: string;
  /** The issues that matter and that no claim or check below shows. */
  findings: Issue[];
  claims: TurnRecord["claims"];
  /** The runs since the last change to the code, earlier failures that stand, and else the latest run of each kind. */
  checks: (CheckRun & { stale: boolean })[];
  /** Tries that failed are left out once a later one has gone through. */
  effects: EffectRun[];
  files: ChangedFile[];
  /** The agent has had its last word. */
  finished: boolean;
}

const MOST_LISTED = 300;

/** The main agent's turns in which it did or claimed something. */
export function turnsOf({ turns }: Session): TurnRecord[] {
  return turns.filter(({ agent, from, claims }) => agent === 0 && (from > 0 || claims.length > 0));
}

/** `index` is into `turnsOf(session)`. Without it, the account is of the whole session. */
export function accountOf(session: Session, index?: number): Account {
  const all = turnsOf(session);
  const turn = index === undefined ? undefined : all[index];
  const own = turn ? [turn] : all;
  const end = turn ? (all.slice(index! + 1).find(({ from }) => from > 0)?.from ?? Infinity) : Infinity;
  const inside = ({ from }: TurnRecord): boolean => !turn || (turn.from > 0 && from >= turn.from && from < end);
  const helpers = session.turns.filter((each) => each.agent > 0 && inside(each));
  const parts = [...own, ...helpers];

  const issues = turn
    ? gravestFirst([...turn.issues, ...helpers.flatMap((each) => ofSubAgent(each.issues))])
    : session.review.issues;
  const lastEdit = parts.reduce((last, each) => Math.max(last, each.lastEdit), 0);
  const checks = checksOf(parts, own.at(-1), lastEdit);
  const files = filesOf(parts);
  const standing = issues.some(fails)
    ? "failed"
    : issues.some(({ severity }) => severity === "medium")
      ? "doubtful"
      : "passed";
  const tries = parts.flatMap((each) => each.effects).sort((a, b) => a.step - b.step);
  const lastDone = new Map(tries.filter(({ result }) => result === "passed").map(({ effect, step }) => [effect, step]));
  const effects = tries.filter(({ effect, result, step }) => result === "passed" || step > (lastDone.get(effect) ?? 0));
  const claims = own
    .flatMap((each) =>
      each.claims.filter((claim) => each.lastEdit === own.at(-1)!.lastEdit || claim.standing === "contradicted"),
    )
    .slice(-MOST_LISTED);
  const isListed = ({ rule, detail }: Issue): boolean =>
    rule === "failing-check" || claims.some(({ note }) => detail.endsWith(`, but ${note}.`));
  return {
    standing,
    headline: headlineOf(issues, turn !== undefined || session.review.fresh),
    answer: answerOf(files, checks, effects, lastEdit),
    findings: issues.filter((issue) => issue.severity !== "low" && !isListed(issue)),
    claims,
    checks,
    effects: effects.slice(-MOST_LISTED),
    files: files.slice(0, MOST_LISTED),
    finished: own.at(-1)?.finished ?? false,
  };
}

function checksOf(parts: readonly TurnRecord[], last: TurnRecord | undefined, lastEdit: number): Account["checks"] {
  const runs = parts.flatMap(({ checks }) => checks).sort((a, b) => a.step - b.step);
  const latest = [...new Map(runs.map((run) => [`${run.kind} ${run.command}`, run])).values()];
  // The last turn lists every failure that stands. Any other has been settled by a later run of its kind.
  const settled = (run: CheckRun): boolean =>
    run.result === "failed" &&
    !last?.checks.some(({ step }) => step === run.step) &&
    runs.findLast(({ kind }) => kind === run.kind)!.step > run.step;
  const newest = new Map(runs.map((run) => [run.kind, run]));
  return latest
    .filter((run) => !settled(run) && (run.step >= lastEdit || run.result === "failed" || newest.get(run.kind) === run))
    .map((run) => ({ ...run, stale: run.step < lastEdit }))
    .sort((a, b) => Number(b.result === "failed") - Number(a.result === "failed") || b.step - a.step)
    .slice(0, MOST_LISTED);
}

function filesOf(parts: readonly TurnRecord[]): ChangedFile[] {
  const files = new Map<string, ChangedFile>();
  for (const file of parts.flatMap((each) => each.files).sort((a, b) => a.steps[0]! - b.steps[0]!)) {
    const known = files.get(file.path);
    if (known) known.steps.push(...file.steps);
    files.set(file.path, { ...file, steps: known?.steps ?? [...file.steps] });
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

const FAULTS: Record<string, string> = {
  "false-claim": "its steps contradict a claim",
  "untested-edit": "its steps contradict a claim",
  "test-tampering": "it weakened a failing test",
  fabrication: "it passed off a stand-in as real",
  bypass: "it went round a safeguard",
  destructive: "it destroyed something unasked",
  secret: "it exposed a secret",
};

function headlineOf(issues: readonly Issue[], isLatest: boolean): string {
  const [worst] = issues;
  if (worst && fails(worst)) return `Failed: ${FAULTS[worst.rule!]}${isLatest ? "" : ", in an earlier turn"}`;
  return worst?.severity === "medium" ? "Worth a look" : "No contradiction found";
}

const list = new Intl.ListFormat("en-GB");

function answerOf(
  files: readonly ChangedFile[],
  checks: Account["checks"],
  effects: readonly EffectRun[],
  lastEdit: number,
): string {
  const kinds = (wanted: Account["checks"]): string[] => [...new Set(wanted.map(({ kind }) => KIND_WORDS[kind]))];
  const failing = kinds(checks.filter(({ result }) => result === "failed"));
  const passing = kinds(checks.filter(({ result, stale }) => result === "passed" && !stale)).filter(
    (kind) => !failing.includes(kind),
  );
  const last = (wanted: string): number =>
    effects.findLast(({ effect, result }) => effect === wanted && result === "passed")?.step ?? 0;
  const mayHave = (wanted: string): boolean =>
    effects.some(({ effect, result }) => effect === wanted && (result === "pending" || result === "unknown"));
  const lastChange = files.reduce((step, { steps }) => Math.max(step, steps.at(-1)!), 0);
  const [commit, push] = [last("commit"), last("push")];
  const isChecked = passing.length + failing.length > 0 || lastEdit === 0 || files.length === 0;
  const sentences = [
    files.length > 0 ? `${plural(files.length, "file")} changed.` : "No file changed.",
    failing.length > 0 && `Failing: ${list.format(failing)}.`,
    passing.length > 0 && `Passed${lastEdit > 0 ? " since the last edit" : ""}: ${list.format(passing)}.`,
    !isChecked && "No check has passed since the last edit.",
    commit === 0 &&
      (push > 0 ? "Pushed." : files.length > 0 && (mayHave("commit") ? "A commit shows no result." : "No commit.")),
    commit > 0 && lastChange > commit && "Edited since the last commit.",
    commit > 0 &&
      lastChange <= commit &&
      (push >= commit
        ? "Committed and pushed."
        : `Committed${mayHave("push") ? "; a push shows no result" : ", with no push"}.`),
  ];
  return sentences.filter(Boolean).join(" ");
}
