import { type ReactNode, useEffect, useState } from "react";
import { summarise } from "../../src/monitor/assessment.ts";
import type { DigestEntry } from "../../src/session/digest.ts";
import { projectOf } from "../../src/session/project.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { clip } from "../../src/trace/clip.ts";
import { serverFetch } from "../live/server.ts";
import { INCIDENT_WORDS, incidentTone, stateOf, titleOf } from "../session/state.ts";
import { setStep, usePlace } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";
import { Badge, Button, formatDay, messageOf, Notice, Prose, plural, Row, type Tone, View } from "../ui/index.ts";
import { EntryCells } from "./entry-row.tsx";
import styles from "./search.module.css";

/** This many steps are drawn around the cursor, however long the session. */
const STEPS_SHOWN = 200;
const TITLE_LENGTH = 70;

function findingsOf({
  incidents,
  review,
}: SessionSummary): { name: string; tone: Tone; text: string; step?: number }[] {
  return [
    ...incidents.map((incident) => {
      const { kind, from } = incident;
      return { name: INCIDENT_WORDS[kind].name, tone: incidentTone(incident), text: summarise(incident), step: from };
    }),
    ...review.issues.map(({ severity, detail, steps }) => {
      return { name: "Review", tone: severity === "high" ? "bad" : "warn", text: detail, step: steps?.at(-1) } as const;
    }),
  ];
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "center" });

function Entries({ entries, steps }: { entries: DigestEntry[]; steps: number }): ReactNode {
  const cursor = usePlace((place) => place.step);
  const from = Math.max(0, Math.min((cursor ?? 0) - STEPS_SHOWN / 2, steps - STEPS_SHOWN));
  const to = from + STEPS_SHOWN;
  const target = entries.find(({ step }) => step === cursor);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section aria-label="Steps" tabIndex={0} className={`${styles.session} ${styles.whole}`}>
      {from > 1 && (
        <button type="button" className={styles.more} onClick={() => setStep(from)}>
          Earlier steps
        </button>
      )}
      {entries.map((entry, at) => {
        const { step, kind, tool, text, error, status } = entry;
        if (step < from || step > to) return null;
        return (
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: the entries of a session that has ended never move
            key={at}
            ref={entry === target ? reveal : null}
            className={styles.entry}
            aria-current={step === cursor || undefined}
          >
            <EntryCells
              hit={{ step: kind === "step" ? step : 0, kind, tool, text, error, failed: status === "failed" }}
            />
          </div>
        );
      })}
      {to < steps && (
        <button type="button" className={styles.more} onClick={() => setStep(to)}>
          Later steps
        </button>
      )}
    </section>
  );
}

/** A session whose transcript has gone, as its digest tells it. */
export default function KeptSession(): ReactNode {
  const key = usePlace((place) => place.session)!;
  const session = useSessions(({ followed }) => followed.get(key));
  const [loaded, setLoaded] = useState<{ key: string; entries?: DigestEntry[]; error?: string }>();
  useEffect(() => {
    serverFetch(`/api/entries?${new URLSearchParams({ session: key })}`)
      .then((response) => response.json())
      .then(
        (entries) => setLoaded({ key, entries }),
        (error) => setLoaded({ key, error: messageOf(error) }),
      );
  }, [key]);
  if (!session) return null;
  const { entries, error } = loaded?.key === key ? loaded : {};
  const { word, tone, icon } = stateOf(session);

  return (
    <View
      title={clip(titleOf(session), TITLE_LENGTH)}
      about={[projectOf(session), formatDay(session.updatedAt), plural(session.steps, "step"), session.model]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
      }
    >
      <Notice>
        This session's transcript has gone. Driftwatch kept what it found, and the prompts, replies, commands and error
        lines with secrets masked. Outputs and charts are not kept.
      </Notice>
      {findingsOf(session).map(({ name, tone, text, step }) => (
        <Row key={`${step} ${text}`}>
          <Badge tone={tone}>{name}</Badge>
          <span>
            <Prose>{text}</Prose>
          </span>
          {step !== undefined && (
            <Button small variant="ghost" onClick={() => setStep(step)}>
              Go to step {step}
            </Button>
          )}
        </Row>
      ))}
      {error && <Notice tone="bad">{error}</Notice>}
      {entries && <Entries entries={entries} steps={session.steps} />}
    </View>
  );
}
