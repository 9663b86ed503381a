import { summarise, whenOf } from "../monitor/assessment.ts";
import type { SessionIncident } from "../session/session.ts";
import { INCIDENT_WORDS, incidentTone, type Verdict, verdictOn, verdictsOf } from "../session/verdict.ts";
import { plural } from "../trace/plural.ts";
import { type Excerpt, maskClipped } from "./excerpt.ts";
import { count, oneLine, visible } from "./text.ts";

/** What the Markdown and HTML files say, as masked plain text. In `verdict`, `finding` and `advice`, backticks mark code. */
export interface SessionOverview {
  title: string;
  verdict: string;
  tone: Verdict["tone"];
  facts: [name: string, value: string][];
  incidents: {
    name: string;
    tone: Verdict["tone"];
    extent: string;
    finding: string;
    tried: string[];
    advice: string;
    evidence: number[];
  }[];
  /** What a reader should know about the file itself. */
  remarks: string[];
}

export function overviewOf(excerpt: Excerpt): SessionOverview {
  const { session, incident: chosen, range, masker } = excerpt;
  const { steps, statuses, tokens, cost, startedAt, updatedAt, model, incidents } = session;
  const safe = (text: string): string => visible(maskClipped(excerpt, text));
  const verdicts = chosen ? [verdictOn(chosen)] : verdictsOf(session);
  const latest = incidents.at(-1);
  const sentence = ({ word, incident, cause }: Verdict): string => {
    if (cause) return `${word}${cause.step ? ` at step ${cause.step}` : ""}: ${safe(cause.text)}`;
    const when = incident && (incident.open ? whenOf(incident) : whenOf(incident).replace("since", "from"));
    // The finding of rework has a colon of its own.
    if (incident) return `${word}${when}${incident.kind === "rework" ? "." : ":"} ${safe(incident.finding)}.`;
    if (latest) return `${word} after step ${latest.to}.`;
    return steps > 0 ? `${word}: no incident in ${plural(steps, "step")}.` : `${word}.`;
  };
  const started = new Date(startedAt ?? Number.NaN).toJSON();
  const facts: [string, string | false | undefined][] = [
    ["Steps", chosen ? `${range[0]}–${range[1]} of ${count(steps)}` : count(steps)],
    ["Failed", !chosen && statuses.unknown < steps && count(statuses.failed)],
    ["Refused", !chosen && statuses.refused > 0 && count(statuses.refused)],
    ["Tokens", !chosen && tokens && count(tokens.total)],
    ["Cost", !chosen && cost !== undefined && `$${cost.toFixed(2)}`],
    ["Started", started && `${started.slice(0, 16).replace("T", " ")} UTC`],
    ["Lasted", !chosen && started && `${count(Math.ceil((updatedAt! - startedAt!) / 60_000))} min`],
    ["Model", model && oneLine(safe(model))],
  ];
  return {
    title: oneLine(safe(session.title?.trim() || session.id)),
    verdict: verdicts.map(sentence).join(" "),
    tone: verdicts[0]!.tone,
    facts: facts.filter((fact): fact is [string, string] => Boolean(fact[1])),
    incidents: (chosen ? [chosen] : incidents).map((each) => ({
      name: INCIDENT_WORDS[each.kind].name,
      tone: incidentTone(each),
      extent: extentOf(each),
      finding: `${safe(summarise(each))}.`,
      tried: each.tried?.map(safe) ?? [],
      advice: safe(each.advice.text),
      evidence: each.evidence,
    })),
    remarks: [
      ...session.warnings.map(safe),
      masker ? "Likely secrets and home folders are masked." : "Nothing is masked: this file may hold secrets.",
      "Made with Driftwatch, which checks how the work went and what was claimed, not whether the result is right.",
    ],
  };
}

function extentOf({ kind, from, to, raisedAt, open, recovered, escalated, tokens }: SessionIncident): string {
  return [
    to === 0 ? "Before any step" : from === to ? `Step ${from}` : `Steps ${from}–${to}`,
    raisedAt > 0 && `raised at ${raisedAt}`,
    tokens !== undefined && `${count(tokens)} tokens`,
    escalated && "escalated",
    kind !== "rule" && (open ? "still open" : recovered ? "recovered" : "left unresolved"),
  ]
    .filter(Boolean)
    .join(" · ");
}
