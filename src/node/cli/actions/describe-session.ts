import { styleText } from "node:util";
import { summarise, whenOf } from "../../../monitor/assessment.ts";
import type { SessionIncident, SessionSummary } from "../../../session/session.ts";
import { type Verdict, verdictsOf } from "../../../session/verdict.ts";
import { clip } from "../../../trace/clip.ts";
import { plural } from "../../../trace/plural.ts";
import { printable } from "../terminal.ts";
import { placeOf } from "./name-session.ts";

const TITLE_LENGTH = 100;

function styled(style: "bold" | "dim" | "red" | "yellow" | "green", text: string): string {
  return process.stdout.hasColors?.() ? styleText(style, printable(text)) : printable(text);
}

function facts({ format, steps, statuses, tokens, cost }: SessionSummary): string {
  const allUnknown = steps > 0 && statuses.unknown === steps;
  return [
    format,
    plural(steps, "step"),
    allUnknown ? "failures not stated" : `${statuses.failed} failed`,
    statuses.refused > 0 && `${statuses.refused} refused`,
    !allUnknown && statuses.unknown > 0 && `${statuses.unknown} of unknown status`,
    statuses.pending > 0 && `${statuses.pending} without a result`,
    tokens ? plural(tokens.total, "token") : "tokens unknown",
    cost !== undefined && `$${cost.toFixed(2)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

const COLOURS = { neutral: "dim", good: "green", info: "bold", warn: "yellow", bad: "red" } as const;

function verdictLine({ word, tone, incident, cause }: Verdict, waitingFor: string | undefined): string {
  if (cause) return styled(COLOURS[tone], `${word}${cause.step ? ` at step ${cause.step}` : ""}: ${cause.text}`);
  if (!incident) return styled(COLOURS[tone], waitingFor ? `${word}: ${waitingFor}.` : `${word}.`);
  const besides = waitingFor ? ` Waiting for you: ${waitingFor}.` : "";
  return styled(COLOURS[tone], `${word}${whenOf(incident)}.${besides}`);
}

function describeIncident(incident: SessionIncident, at: number, all: readonly SessionIncident[]): string[] {
  const { kind, from, to, raisedAt, escalated, tokens, advice } = incident;
  const details = [
    from === 0 ? kind : `${kind}, ${from === to ? `step ${from}` : `steps ${from}–${to}`}`,
    raisedAt > 0 && `raised at ${raisedAt}`,
    escalated && "escalated",
    tokens !== undefined && plural(tokens, "token"),
  ];
  return [
    `- ${printable(summarise(incident))}.`,
    `  ${styled("dim", details.filter(Boolean).join(" · "))}`,
    ...(incident.tried ?? []).map((attempt, index) => `  Try ${index + 1}: ${printable(attempt)}`),
    `  Advice: ${advice.text === all[at - 1]?.advice.text ? "As above." : printable(advice.text)}`,
  ];
}

/** A session as `analyze` prints it for a person. */
export function describeSession(session: SessionSummary): string {
  const { title } = session;
  const body = [
    ...(title ? [printable(clip(title, TITLE_LENGTH))] : []),
    styled("dim", facts(session)),
    ...verdictsOf(session).map((verdict) => verdictLine(verdict, session.waitingFor)),
    ...session.incidents.flatMap(describeIncident),
    ...session.warnings.map((warning) => styled("yellow", `Warning: ${warning}`)),
  ];
  return `${styled("bold", placeOf(session))}\n${body.map((line) => `  ${line}\n`).join("")}`;
}
