import { type CSSProperties, type PointerEvent, type ReactNode, useRef } from "react";
import type { SessionIncident } from "../../../src/session/session.ts";
import { across, type StepRange, stepAtPointer } from "../../charts/scrubber.tsx";
import { useKeys } from "../../shell/keys.ts";
import { setStep } from "../../stores/place.ts";
import { currentCursor } from "../../stores/sessions.ts";
import { INCIDENT_WORDS, incidentTone } from "../state.ts";
import { useViewing, zoomAround } from "../viewing.ts";
import styles from "./brush.module.css";

const NARROWEST_ZOOM = 8;
/** The strip is cut into this many slots. Marks that start in one slot are drawn as one. */
const MARK_SLOTS = 300;
/** A mark this wide, as a share of the width, has room for its name. */
const NAMED_SHARE = 0.08;

function placed(range: StepRange, { from, to }: StepRange): CSSProperties {
  return { left: `${100 * across(range, from)}%`, right: `${100 * (1 - across(range, to + 1))}%` };
}

function zoomBy(range: StepRange, factor: number): void {
  const { from, to } = useViewing.getState().zoom ?? range;
  const width = Math.max(NARROWEST_ZOOM, Math.round((to - from + 1) * factor));
  useViewing.setState({ zoom: zoomAround(currentCursor(), width, range.to) });
}

function marksOf(range: StepRange, incidents: readonly SessionIncident[]): SessionIncident[] {
  const slots = new Map<number, SessionIncident>();
  for (const incident of incidents) {
    const slot = Math.floor(MARK_SLOTS * across(range, incident.from));
    const rival = slots.get(slot) ?? incident;
    slots.set(slot, { ...(incident.escalated ? incident : rival), to: Math.max(rival.to, incident.to) });
  }
  return [...slots.values()];
}

/** The strip under the ribbon. It marks incidents, and a drag along it zooms the charts. */
export function Brush({ range, incidents }: { range: StepRange; incidents: readonly SessionIncident[] }): ReactNode {
  const zoom = useViewing((viewing) => viewing.zoom);
  const anchor = useRef(0);
  useKeys({
    "+": () => zoomBy(range, 0.5),
    "=": () => zoomBy(range, 0.5),
    "-": () => zoomBy(range, 2),
    "0": () => useViewing.setState({ zoom: undefined }),
  });
  function drag(event: PointerEvent): void {
    const step = stepAtPointer(range, event);
    if (!event.currentTarget.hasPointerCapture(event.pointerId) || step === anchor.current) return;
    useViewing.setState({ zoom: { from: Math.min(step, anchor.current), to: Math.max(step, anchor.current) } });
  }
  return (
    <div
      className={styles.brush}
      title="Incidents. Drag along here to zoom the charts."
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        anchor.current = stepAtPointer(range, event);
        setStep(anchor.current);
      }}
      onPointerMove={drag}
    >
      {marksOf(range, incidents).map((incident) => (
        <span
          key={`${incident.from} ${incident.raisedAt}`}
          className={styles.mark}
          data-tone={incidentTone(incident)}
          style={placed(range, incident)}
        >
          {(incident.to - incident.from + 1) / range.to >= NAMED_SHARE && INCIDENT_WORDS[incident.kind].name}
        </span>
      ))}
      {incidents.length === 0 && !zoom && (
        <span className={styles.hint}>No incidents. Drag along here to zoom the charts.</span>
      )}
      {zoom && <span className={styles.zoom} style={placed(range, zoom)} />}
    </div>
  );
}
