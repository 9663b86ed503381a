/** A session by its turns: each prompt of the person, with all that happened until the next. */
import { shorten } from "../../review/evidence/ledger.ts";
import type { Session } from "../session.ts";
import type { Note } from "../timeline.ts";
import { INCIDENT_WORDS, incidentTone, type Verdict } from "../verdict.ts";
import { accountOf, turnsOf } from "./account.ts";
import { startsTurn } from "./rows.ts";

export interface TurnSpan {
  /** Counted from 1. */
  number: number;
  /** The start of the prompt. */
  prompt: string;
  /** Indices into the session's notes. */
  promptNote: number;
  replyNote: number | undefined;
  /** Its steps, with those of its sub-agents. If it has none, `to` is the step before it and `from` the one after. */
  from: number;
  to: number;
  interrupted: boolean;
  tokens: Spent;
  /** The index that `accountOf` takes. Unset if it did and claimed nothing. */
  account: number | undefined;
}

export interface TurnResult {
  tone: Verdict["tone"];
  text: string;
}

type Spent = Record<"total" | "cached" | "output", number>;

function spend(into: Spent, tokens: Note["unspent"], sign = 1): void {
  for (const part of ["total", "cached", "output"] as const) into[part] += sign * (tokens?.[part] || 0);
}

/** Finds the review's record of each turn, when asked in order. A turn that did and claimed nothing has none. */
function accountMatcher(session: Session): (prompt: string, after: number, to: number) => number | undefined {
  const records = turnsOf(session);
  let next = 0;
  return (prompt, after, to) => {
    if (to > after) while (next < records.length && records[next]!.to <= after) next++;
    const record = records[next];
    const isOwn = record && (to > after ? record.to <= to : record.to === 0 && record.prompt === shorten(prompt));
    return isOwn ? next++ : undefined;
  };
}

export function turnSpans(session: Session): TurnSpan[] {
  const { notes, columns, steps } = session;
  const accountFor = accountMatcher(session);
  const starts = notes.flatMap((note, index) => (startsTurn(note) ? index : []));
  // The tokens of a reply are counted again with the next step, which lies in a later turn.
  let carried: Note["unspent"];
  return starts.map((promptNote, at) => {
    const { text: prompt, after } = notes[promptNote]!;
    const inside = notes.slice(promptNote, starts[at + 1]);
    const to = notes[starts[at + 1]!]?.after ?? steps;
    const tokens = { total: 0, cached: 0, output: 0 };
    const reply = inside.findLastIndex(({ kind, agent }) => kind === "reply" && agent === 0);
    for (let row = after; row < to; row++) {
      tokens.total += columns.tokens[row] || 0;
      tokens.cached += columns.cachedTokens[row] || 0;
      tokens.output += columns.outputTokens[row] || 0;
    }
    for (const { agent, unspent } of inside) if (agent > 0) spend(tokens, unspent);
    if (to > after || reply >= 0) {
      spend(tokens, carried, -1);
      carried = inside[reply]?.after === to ? inside[reply].unspent : undefined;
      spend(tokens, carried);
    }
    return {
      number: at + 1,
      prompt,
      promptNote,
      replyNote: reply < 0 ? undefined : promptNote + reply,
      from: after + 1,
      to,
      interrupted: inside.findLastIndex(({ kind }) => kind === "interrupt") > reply,
      tokens,
      account: accountFor(prompt, after, to),
    };
  });
}

/** The gravest thing to say of a turn, and then what it did. */
export function resultOfTurn(session: Session, turn: TurnSpan): TurnResult {
  const { from, to, interrupted, replyNote } = turn;
  const account = turn.account === undefined ? undefined : accountOf(session, turn.account);
  if (account?.standing === "failed") return { tone: "bad", text: `${account.headline}.` };
  // Of a turn that only read and talked, the reply says more than the account.
  const checks =
    account?.checks.filter(({ step, stale, result }) => step >= from && (!stale || result === "failed")) ?? [];
  const work =
    account && account.files.length + checks.length + account.effects.length > 0 ? account.answer : undefined;
  const text = work ?? session.notes[replyNote!]?.text ?? "No reply.";
  const incident = session.incidents.findLast((each) => from <= to && each.from <= to && each.to >= from);
  if (incident) return { tone: incidentTone(incident), text: `${INCIDENT_WORDS[incident.kind].name}. ${text}` };
  if (interrupted) return { tone: "warn", text: `Interrupted. ${work ?? ""}`.trim() };
  if (account?.standing === "doubtful") return { tone: "warn", text: `Worth a look. ${text}` };
  if (checks.some(({ result }) => result === "failed")) return { tone: "warn", text };
  return { tone: checks.some(({ result }) => result === "passed") ? "good" : "neutral", text };
}
