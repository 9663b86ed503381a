import type { Critique } from "../../src/review/critique.ts";
import type { ChangedFile } from "../../src/review/evidence/ledger.ts";
import { lastRound, type ReviewRun } from "../../src/review/run.ts";
import { type Account, accountOf } from "../../src/session/queries/account.ts";
import type { ChangeLine } from "../../src/session/queries/changes.ts";
import { type LineCounts, lineCounts, netChanges } from "../../src/session/queries/net-changes.ts";
import { recordedStages, reviewRunOf, transcriptOf } from "../../src/session/session-review.ts";
import { accountMarkdown } from "../../src/share/account-markdown.ts";
import { sessionOf } from "../workspace.ts";

export interface SessionReview {
  /** Set when the session is itself a run of the review loop. */
  run: ReviewRun | undefined;
  account: Account;
  /** Model reviews that the trace records. */
  recorded: Critique[];
}

const MOST_DIFF_LINES = 1000;

/** Of one turn, or of the whole session. */
export function review(key: string, turn: number | undefined): SessionReview {
  const session = sessionOf(key);
  return {
    run: reviewRunOf(session),
    account: accountOf(session, turn),
    recorded: lastRound(recordedStages(session)),
  };
}

export function lines(key: string, file: ChangedFile): Promise<LineCounts | undefined> {
  return lineCounts(sessionOf(key), file);
}

export async function diff(key: string, file: ChangedFile): Promise<ChangeLine[]> {
  const changes = await netChanges(sessionOf(key), file);
  const leftOut = changes.splice(MOST_DIFF_LINES).length;
  return leftOut > 0 ? [...changes, { kind: "heading", text: `… ${leftOut} more lines` }] : changes;
}

export function markdown(key: string, turn: number | undefined): Promise<string> {
  return accountMarkdown(sessionOf(key), turn);
}

export function transcript(key: string): Promise<string> {
  return transcriptOf(sessionOf(key));
}
