import { CircleCheck, Siren } from "lucide-react";
import type { ReactNode } from "react";
import { describeOutage, type Outage } from "../../src/runs/outages/outage.ts";
import { useLive } from "../live/store.ts";
import { setFields, useField } from "../stores/fields.ts";
import { sessionHref } from "../stores/place.ts";
import { Badge, Button, formatCount, Notice, Prose } from "../ui/index.ts";
import styles from "./outage-list.module.css";

/** A cleared outage leaves the wall after this long. Its link still works for a day. */
const CLEARED_FOR = 3_600_000;

function OutageCard({ outage, expanded }: { outage: Outage; expanded: boolean }): ReactNode {
  const { id, service, sessions, latest, clearedAt } = outage;
  const isOpen = clearedAt === undefined;
  const which = latest.length < sessions ? `the latest ${formatCount(latest.length)} sessions` : "the sessions";
  return (
    <li className={styles.outage} data-open={isOpen}>
      <div className={styles.head}>
        <Badge tone={isOpen ? "bad" : "good"} icon={isOpen ? Siren : CircleCheck}>
          {isOpen ? "Outage" : "Over"}
        </Badge>
        {service && <b>{service}</b>}
        <p>
          <Prose>{describeOutage(outage)}</Prose>
        </p>
        <Button small aria-expanded={expanded} onClick={() => setFields({ outage: expanded ? undefined : id })}>
          {expanded ? "Hide" : "Show"} {which}
        </Button>
      </div>
      {expanded && (
        <ul aria-label="Affected sessions">
          {latest.toReversed().map(({ key, id: name, at }) => (
            <li key={key}>
              <time>{new Date(at).toTimeString().slice(0, 8)}</time>
              <a href={sessionHref(key)}>{name}</a>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

/** Causes that many sessions share. An alert's link names one, and opens its list of sessions. */
export function OutageList(): ReactNode {
  const { outages, now, connection } = useLive();
  const linked = useField("outage");
  const shown = outages
    .filter(({ id, clearedAt = now }) => id === linked || now - clearedAt < CLEARED_FOR)
    .sort((a, b) => Number(a.clearedAt !== undefined) - Number(b.clearedAt !== undefined) || b.since - a.since);
  return (
    <>
      {linked && connection === "open" && !shown.some(({ id }) => id === linked) && (
        <Notice>The outage in this link cleared more than a day ago. History has its sessions.</Notice>
      )}
      {shown.length > 0 && (
        <ul aria-label="Outages" className={styles.outages}>
          {shown.map((outage) => (
            <OutageCard key={outage.id} outage={outage} expanded={outage.id === linked} />
          ))}
        </ul>
      )}
    </>
  );
}
