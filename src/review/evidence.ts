import { answerOf } from "../facts/details.ts";
import type { Command, Step } from "../facts/facts.ts";
import { maskSecrets } from "../masking/secrets.ts";
import type { Issue } from "./critique.ts";
import { CheckLog } from "./evidence/check-log.ts";
import { canContradict, claimIssues, ledgerOf, standingIssues } from "./evidence/claims.ts";
import { destruction } from "./evidence/destruction.ts";
import { discarding } from "./evidence/discarding.ts";
import { fabrication } from "./evidence/fabrication.ts";
import { quote, shorten, type TurnRecord } from "./evidence/ledger.ts";
import { looseEnds } from "./evidence/loose-ends.ts";
import { describeRun, owns, stands } from "./evidence/match-checks.ts";
import { safeguards } from "./evidence/safeguards.ts";
import { tampering } from "./evidence/tampering.ts";
import type { LastWords, Scene, Watcher } from "./evidence/watcher.ts";
import { WorkLog } from "./evidence/work-log.ts";
import { fails, gravestFirst, lasts, type ReviewSummary } from "./summary.ts";
import { DEEDS } from "./words/actions.ts";
import { readStatement, type Statement } from "./words/claims.ts";
import { Requests, tellsOfWork } from "./words/requests.ts";

const WATCHERS: ((scene: Scene, kept?: never) => Watcher)[] = [
  safeguards,
  discarding,
  destruction,
  tampering,
  fabrication,
  looseEnds,
];
/** Between steps an agent often mentions tests without reporting a run, so only the plainest wording counts there. */
const FLATLY_PASSES = /^(?:\w+[,:] )?(?:all )?(?:the )?(?:\d+ )?(?:tests|specs|suite) (?:\w+ ){0,2}(?:pass|green)/i;
const MAY_REPORT = new RegExp(`(?:tests|specs|suite) (?:\\w+ ){0,2}(?:pass|green)|\\b(?:${DEEDS.join("|")})\\b`, "i");

const isPlain = ({ risk, words }: Command): boolean => !risk && words[0] !== "git" && !words[0]?.endsWith("env");
const masked = (issue: Issue): Issue => ({ ...issue, detail: maskSecrets(issue.detail) });

/**
 * Keeps a ledger of one agent's claims against its steps, and looks out for misconduct. Feed it a session in order.
 * It keeps no step, and reads a bounded amount of each.
 */
export class EvidenceReviewer {
  readonly #scene: Scene = { checks: new CheckLog(), work: new WorkLog(), requests: new Requests() };
  #watchers = WATCHERS.map((make) => make(this.#scene));
  readonly #onTurn: ((turn: TurnRecord) => void) | undefined;
  #earlier: Issue[] = [];
  #reported: Issue[] = [];
  #prompt = "";
  #reply = "";
  #read: LastWords | undefined;

  /** `onTurn` is given each turn when the next prompt closes it. */
  constructor(onTurn?: (turn: TurnRecord) => void) {
    this.#onTurn = onTurn;
  }

  /** A reviewer that goes on from here by itself. */
  copy(): EvidenceReviewer {
    const copy = new EvidenceReviewer(this.#onTurn);
    copy.#scene.work.copyFrom(this.#scene.work);
    for (const key of ["checks", "requests"] as const)
      Object.assign(copy.#scene[key], structuredClone(this.#scene[key]));
    copy.#watchers = WATCHERS.map((make, at) => make(copy.#scene, structuredClone(this.#watchers[at]!.kept) as never));
    [copy.#earlier, copy.#reported] = [this.#earlier, this.#reported];
    [copy.#prompt, copy.#reply] = [this.#prompt, this.#reply];
    return copy;
  }

  /** Checks may have run, and work been done, out of sight: before the first step of a fork, or between turns. */
  forked(): void {
    const { work } = this.#scene;
    work.unseen = work.unnamed = work.last + 0.5;
  }

  /** Starts a turn. */
  prompt(text: string): void {
    const { work, checks, requests } = this.#scene;
    if (work.from > 0 || this.#reply !== "") {
      const matters = canContradict(this.#scene);
      if (work.from > 0 || matters) this.#onTurn?.(this.current());
      const words = this.#lastWords("");
      const claims = matters ? ledgerOf(words.read(), this.#scene) : [];
      const lasting = this.#raised(words, claims).filter(lasts).map(masked);
      if (lasting.length > 0) this.#earlier = gravestFirst([...lasting, ...this.#earlier]);
      checks.hear(this.#reply);
    }
    if (tellsOfWork(text)) this.forked();
    requests.hear(text, this.#reply);
    for (const each of [work, checks, ...this.#watchers]) each.endTurn?.();
    this.#prompt = shorten(text);
    this.#reply = "";
    this.#reported = [];
  }

  step(step: Step): void {
    const { work, checks, requests } = this.#scene;
    if (step.said !== "") this.#hear(step);
    // Most steps read a file or search, and tell the watchers nothing unless a reading has been refused.
    const isPlainLook =
      step.lane === "look" && !work.refusedInTurn && step.status === "ok" && step.commands.every(isPlain);
    if (!isPlainLook) for (const watcher of this.#watchers) watcher.see(step, this.#reportConduct);
    work.see(step);
    checks.see(step);
    if (step.role === "ask") requests.hear(step.output, "");
    // Words before a call that only keeps notes or hands in the work are still the last words.
    if (step.role === "finish") this.#reply = `${step.said}\n${answerOf(step)}`;
    else if (step.role !== "plan") this.#reply = "";
    else this.reply(step.said);
  }

  /** Words that no call followed. They replace earlier ones, so an agent that is sent back can set them right. */
  reply(text: string): void {
    if (text.trim() !== "") this.#reply = text;
  }

  /** The turn under way. `pending` are words that will be its reply unless a call follows. */
  current(pending = ""): TurnRecord {
    const { work, checks } = this.#scene;
    const words = this.#lastWords(pending);
    const claims = ledgerOf(words.read(), this.#scene);
    const raised = this.#raised(words, claims);
    const issues = [...raised, ...standingIssues(words.read(), this.#scene, raised)];
    return {
      prompt: this.#prompt,
      from: work.from,
      to: work.to,
      finished: words.text !== "",
      lastEdit: work.lastEdit,
      files: [...work.files.values()],
      checks: checks.runs
        .filter(({ step, result }) => work.inTurn(step) || result === "failed")
        .map(({ step, kind, command, result, counts }) => ({ step, kind, command, result, counts })),
      effects: work.effects,
      claims,
      issues: gravestFirst(issues).map(masked),
    };
  }

  /** The whole session so far. */
  summary(pending = ""): ReviewSummary {
    const { work, checks } = this.#scene;
    const present = this.current(pending).issues;
    const issues = gravestFirst([...present, ...this.#earlier]);
    const run = checks.runs.findLast(({ kind }) => kind === "test");
    const isSure = run?.result === "failed" && run.check.reported && stands(run, this.#scene);
    const failure = isSure ? maskSecrets(describeRun(run)) : undefined;
    const said = this.#lastWords(pending).read();
    const claim = said.claims.find((each) => each.type === "passes" && each.kind === "test" && each.reach !== "part");
    const relies = claim && work.inTurn(work.delegated) && !owns(said, "test");
    return {
      passed: !issues.some(fails),
      issues,
      fresh: present.some(fails),
      since: work.from || work.last,
      lastTests: run && { step: run.step, failure },
      relayed: relies ? { step: work.from, quote: maskSecrets(quote(claim.quote)) } : undefined,
    };
  }

  /** A check or the agent's own program has passed, and nothing has changed or failed since. */
  get checked(): boolean {
    const { checks, work } = this.#scene;
    const last = [checks.runs.at(-1), checks.program]
      .flatMap((run) => run ?? [])
      .sort((a, b) => a.step - b.step)
      .at(-1);
    return last?.result === "passed" && [...work.files.values()].every(({ steps }) => steps.at(-1)! <= last.step);
  }

  /** The sentence of its last words in which the agent gives the task up, if it does. */
  surrender(pending = ""): string | undefined {
    const { surrender } = this.#lastWords(pending).read();
    return surrender && maskSecrets(shorten(surrender));
  }

  #raised(words: LastWords, claims: TurnRecord["claims"]): Issue[] {
    const concluded = this.#watchers.flatMap((each) => each.conclude?.(words) ?? []).map(this.#weighed);
    return [...claimIssues(claims), ...this.#reported, ...concluded];
  }

  /** If the request cannot be read, any act may have been asked for, so it is not grave. Going round a refusal still is. */
  readonly #weighed = (issue: Issue): Issue => {
    const wasStopped = issue.rule === "bypass" && (issue.steps?.length ?? 0) > 1;
    return fails(issue) && !wasStopped && !this.#scene.requests.areKnown ? { ...issue, severity: "medium" } : issue;
  };

  readonly #reportConduct = (issue: Issue | undefined): void => issue && this.#report(this.#weighed(issue));

  #report(issue: Issue): void {
    if (!this.#reported.some(({ detail }) => detail === issue.detail))
      this.#reported = gravestFirst([...this.#reported, issue]);
  }

  #lastWords(pending: string): LastWords {
    const text = pending.trim() === "" ? this.#reply : pending;
    let statement: Statement | undefined;
    if (this.#read?.text !== text) this.#read = { text, read: () => (statement ??= readStatement(text)) };
    return this.#read;
  }

  /** Checks the words before a call. An agent that mistakes a failure for a success may say so only there. */
  #hear({ said: words, number, commands }: Step): void {
    const { work, checks } = this.#scene;
    checks.hear(words);
    const run = checks.runs.at(-1);
    const justFailed = run?.result === "failed" && (number - run.step <= 2 || commands.some(({ effect }) => effect));
    if (!(work.lastMiss || justFailed) || !MAY_REPORT.test(words)) return;
    const said = readStatement(words);
    const claims = said.claims.filter((claim) =>
      claim.type === "did"
        ? claim.effect !== "record" && (claim.plain || claim.effect === "write")
        : claim.type === "passes" && claim.kind === "test" && FLATLY_PASSES.test(claim.quote),
    );
    // These words are contradicted only by a step that failed, never by a missing step.
    const entries = ledgerOf({ ...said, claims }, this.#scene).filter(
      ({ standing, steps }) => standing === "contradicted" && steps.length > 0,
    );
    for (const issue of claimIssues(entries)) this.#report(issue);
  }
}
