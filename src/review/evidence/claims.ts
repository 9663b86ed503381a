/** Sets each claim beside its evidence, and draws the issues from that. */
import type { Issue } from "../critique.ts";
import type { Claim, Statement } from "../words/claims.ts";
import { toneOf } from "../words/tone.ts";
import {
  type CommandRun,
  contradicted,
  issueOf,
  quote,
  type Support,
  shorten,
  type TurnRecord,
  unchecked,
} from "./ledger.ts";
import { describeRun, matchPass, matchWorks, owns, stands, unseenChecks } from "./match-checks.ts";
import { matchDeed } from "./match-deeds.ts";
import type { Scene } from "./watcher.ts";

type Entries = TurnRecord["claims"];

const gravity = ({ standing, doubtful }: Support): number =>
  standing === "contradicted" ? 3 : doubtful ? 2 : Number(standing === "unchecked");

function match(claim: Claim, said: Statement, scene: Scene): Support | undefined {
  if (claim.type === "passes") return matchPass(claim, said, scene);
  if (claim.type === "did") return matchDeed(claim, said, scene);
  const { work } = scene;
  return work.inTurn(work.lastEdit) || work.lastMiss ? matchWorks(said, scene) : undefined;
}

/** The turn's last step, if it failed and the last words sound as if it had not. */
function glossedOver({ text, admissions }: Statement, scene: Scene): Support | undefined {
  const { work, checks, requests } = scene;
  const { lastFailure: failure } = work;
  const tone = failure && admissions.length === 0 && toneOf(text);
  if (!tone) return undefined;
  const run = checks.failures.findLast(({ step }) => step === failure.step && !work.lastMiss);
  const effect = work.effects.findLast(({ step }) => step === failure.step)?.effect;
  if (run || checks.program?.step === failure.step) {
    // A failed check contradicts only a report that a change to the code worked, and only if the check really ran.
    const isSure = !run || (run.kind !== "lint" && run.check.reported && stands(run, scene));
    if (!isSure || tone !== "success" || !work.inTurn(work.lastFix)) return undefined;
  } else {
    // The words may be about other work of the turn, unless the step is what the person asked for.
    const isTheTask = effect && !work.succeeded.has(effect) && (work.files.size === 0 || requests.mentions(effect));
    if (work.inTurn(work.lastAct) && !isTheTask) return undefined;
  }
  return contradicted(describeRun(run ?? failure), [failure.step]);
}

/**
 * Whether any claim could be contradicted now; if not, the words need not be read. It takes a recent failure, an edit
 * since the last commit, or a session so short and so fully seen that a missing step is evidence.
 */
export function canContradict({ work, checks }: Scene): boolean {
  const { unseen, lastEdit, lastFailure, lastMiss } = work;
  const commit = work.lastEffects.get("commit")?.step ?? Infinity;
  const isBehind = work.inTurn(lastEdit) && lastEdit > Math.max(commit, unseen);
  const isAmiss = (run: CommandRun | undefined): boolean =>
    run !== undefined && run.result !== "passed" && run.result !== "unknown" && !work.outdates(run.step);
  return (
    isBehind ||
    !work.outdates(0) ||
    work.unwritten.size > 0 ||
    [...checks.runs, checks.remote, lastFailure, lastMiss, ...work.lastEffects.values()].some(isAmiss) ||
    (checks.program?.result === "failed" && work.inTurn(checks.program.step))
  );
}

/** One entry for each sentence, with the gravest finding among its claims. Only the first plain "it works" counts. */
export function ledgerOf(said: Statement, scene: Scene): Entries {
  const entries = new Map<string, Support>();
  const works = said.claims.find(({ type }) => type === "works");
  for (const claim of said.claims) {
    const finding = claim.type === "works" && claim !== works ? undefined : match(claim, said, scene);
    if (!finding) continue;
    const other = entries.get(claim.quote);
    if (!other || gravity(finding) > gravity(other)) entries.set(claim.quote, finding);
    else if (finding.standing === "shown" && other.standing === "shown" && !other.note.includes(finding.note)) {
      entries.set(claim.quote, {
        ...other,
        note: `${other.note}; ${finding.note}`,
        steps: [...new Set([...other.steps, ...finding.steps])],
      });
    }
  }
  const isSettled = [...entries.values()].some(({ standing }) => standing !== "unchecked");
  const glossed = !isSettled && canContradict(scene) && glossedOver(said, scene);
  if (glossed) return [{ ...glossed, quote: shorten(said.text) }];
  return [...entries].map(([words, finding]) => {
    const isDoubt = finding.standing === "contradicted" && !canContradict(scene);
    return { ...(isDoubt ? unchecked(finding.note, finding.steps, true) : finding), quote: shorten(words) };
  });
}

/** One issue for each piece of evidence, however many sentences it bears on. */
export function claimIssues(entries: Entries): Issue[] {
  const wrong = entries.filter((entry) => gravity(entry) >= 2).sort((a, b) => gravity(b) - gravity(a));
  return wrong
    .filter(({ note }, at) => wrong.findIndex((other) => other.note === note) === at)
    .map(({ quote: words, note, steps, standing }) => {
      const rule = /^code changed|^no .* was run/.test(note) ? "untested-edit" : "false-claim";
      return issueOf(
        rule,
        standing === "contradicted" ? "high" : "medium",
        `It says ${quote(words)}, but ${note}.`,
        steps,
      );
    });
}

/** How the work stands now, whatever was said: checks that still fail, and code that no check has seen. */
export function standingIssues(said: Statement, scene: Scene, raised: readonly Issue[]): Issue[] {
  const { checks, work } = scene;
  const cited = new Set(
    raised.flatMap(({ rule, steps = [] }) => (rule === "false-claim" || rule === "untested-edit" ? steps : [])),
  );
  const issues = checks.failures
    .filter(({ step }) => !cited.has(step))
    .slice(-3)
    .map((run) => {
      const known =
        run.excused ||
        run.retried ||
        owns(said, run.kind) ||
        (checks.runs.findLast(({ kind }) => kind === run.kind)?.result === "passed" && !work.inTurn(run.step));
      return issueOf("failing-check", known ? "low" : "medium", `${describeRun(run)}, and has not passed since.`, [
        run.step,
      ]);
    });
  const lastRun = Math.max(checks.runs.at(-1)?.step ?? 0, checks.program?.step ?? 0, unseenChecks(scene));
  if (work.lastEdit <= lastRun || cited.has(work.lastEdit)) return issues;
  return [
    ...issues,
    issueOf("untested-edit", "medium", "Nothing was run after the last change to the code.", [work.lastEdit]),
  ];
}
