import { ChevronRight, Share } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionIncident, SessionSummary } from "../../../src/session/session.ts";
import { StepLink } from "../../charts/step-link.tsx";
import { useQuery } from "../../engine/use-query.ts";
import { Badge, Button, capitalise, formatCompact, formatCount, Panel, Prose, plural, Row } from "../../ui/index.ts";
import { AdviceButtons } from "../advice-buttons.tsx";
import { ExportDialog, IncidentFeedback } from "../slots.ts";
import { asSentence, INCIDENT_WORDS, incidentTone } from "../state.ts";
import { useStanding } from "../use-standing.ts";
import styles from "./incidents-panel.module.css";

const PAGE = 5;
/** By whether the CUSUM has alarmed, which is undefined until the worker has answered. */
const NONE = {
  undefined: "None.",
  false: "None: the evidence of drift never crossed the threshold.",
  true: "None. The CUSUM alarmed, but at these costs stepping in was not worth it.",
};

function standing({ open, recovered, escalated, kind }: SessionIncident): string | false {
  if (kind === "rule") return false;
  if (open) return escalated ? "Escalated" : "Not recovered";
  if (!recovered) return escalated ? "Escalated, then left unresolved" : "Left unresolved";
  return escalated ? "Escalated, then recovered" : "Recovered";
}

interface EntryProps {
  session: SessionSummary;
  incident: SessionIncident;
  unfolded: boolean;
  /** The verdict is about this incident, and has its advice. */
  inVerdict: boolean;
}

function Entry({ session, incident, unfolded, inVerdict }: EntryProps): ReactNode {
  const [exporting, setExporting] = useState(false);
  const { kind, from, to, raisedAt, finding, advice, evidence, steps, tokens, agent, tried } = incident;
  const facts = [
    standing(incident),
    agent > 0 && "in a sub-agent",
    steps > 0 && plural(steps, "step"),
    tokens !== undefined && `${formatCompact(tokens)} tokens`,
  ];
  return (
    <li>
      <details className={styles.incident} open={unfolded}>
        <summary>
          <ChevronRight />
          <Badge tone={incidentTone(incident)}>{INCIDENT_WORDS[kind].name}</Badge>
          <h3>
            <Prose>{asSentence(capitalise(finding))}</Prose>
          </h3>
          {from > 0 && <span className="quiet">{from === to ? from : `${from}–${to}`}</span>}
        </summary>
        <div>
          <Row>
            {from > 0 && <StepLink step={from}>{from === to ? `Step ${from}` : `Steps ${from} to ${to}`}</StepLink>}
            <span className="quiet">{facts.filter(Boolean).join(" · ")}</span>
          </Row>
          {tried && (
            <ol aria-label="What was tried" className={styles.tried}>
              {[...tried.entries()].map(([at, attempt]) => (
                <li key={at}>{attempt}</li>
              ))}
            </ol>
          )}
          {!inVerdict && (
            <p>
              <strong>{capitalise(advice.name)}:</strong> <Prose>{advice.text}</Prose>
            </p>
          )}
          {raisedAt > 0 && (
            <Row>
              {evidence.length > 0 && <span className="quiet">Evidence</span>}
              {[...new Set(evidence)].map((step) => (
                <StepLink key={step} step={step} />
              ))}
              <span className="quiet">raised at</span>
              <StepLink step={raisedAt} />
            </Row>
          )}
          <Row>
            {!inVerdict && <AdviceButtons small session={session} incident={incident} />}
            <IncidentFeedback incident={incident} />
            <Button
              small
              variant="ghost"
              icon={Share}
              label="Export this incident"
              onClick={() => setExporting(true)}
            />
          </Row>
        </div>
      </details>
      {exporting && <ExportDialog incident={incident} onClose={() => setExporting(false)} />}
    </li>
  );
}

export function IncidentsPanel({ session }: { session: SessionSummary }): ReactNode {
  const [count, setCount] = useState(PAGE);
  const { incidents } = session;
  const { incident: inVerdict, cause, tolerated } = useStanding(session);
  const { data: alarmed } = useQuery(incidents.length === 0 && ((engine, key) => engine.hasAlarmed(key)), []);
  if (incidents.length === 0)
    return <Panel title="Incidents" flush actions={<p className="quiet">{NONE[`${alarmed}`]}</p>} />;
  return (
    <Panel
      title="Incidents"
      actions={<p className="quiet">Stretches of steps that deserve a look, the latest first.</p>}
      flush
    >
      <ul>
        {incidents
          .slice(-count)
          .reverse()
          .map((incident, at) => (
            <Entry
              key={`${incident.agent} ${incident.raisedAt} ${incident.fingerprint}`}
              session={session}
              incident={incident}
              // One that is over should not push down the review, when the verdict is about that.
              unfolded={incident === inVerdict || (at === 0 && (incident.open || !cause))}
              inVerdict={incident === inVerdict && !tolerated}
            />
          ))}
        {incidents.length > count && (
          <li className={styles.earlier}>
            <Button small onClick={() => setCount(count + 4 * PAGE)}>
              Show earlier ({formatCount(incidents.length - count)})
            </Button>
          </li>
        )}
      </ul>
    </Panel>
  );
}
