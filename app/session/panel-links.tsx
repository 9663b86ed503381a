import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionSummary } from "../../src/session/session.ts";
import { useKeys } from "../shell/keys.ts";
import { formatCount, showPanel } from "../ui/index.ts";
import styles from "./panel-links.module.css";
import { showDetails } from "./panels/details.tsx";

/** In the order of the panels, which is that of their keys. A task's graph comes before them all. */
const LINKS = [
  { name: "Incidents", panel: "Incidents" },
  { name: "What it did", panel: "Review" },
  { name: "Belief", panel: "Belief simplex" },
  { name: "CUSUM", panel: "CUSUM" },
  { name: "Posture", panel: "Posture" },
  { name: "Cost", panel: "Tokens and time" },
  { name: "Details", panel: "Details" },
];
const TASK_LINK = { name: "Task graph", panel: "Task graph" };

const show = (panel: string): void => (panel === "Details" ? showDetails() : showPanel(panel));

/** Most panels are below the fold. This names them all, and says which have something to report. */
export function PanelLinks({ session, partial }: { session: SessionSummary; partial: boolean }): ReactNode {
  const incidents = session.incidents.length;
  const links = session.format === "task" ? [TASK_LINK, ...LINKS] : LINKS;
  useKeys(Object.fromEntries(links.map(({ panel }, at) => [at + 1, () => show(panel)])));
  return (
    <nav aria-label="Panels" className={styles.links}>
      {links.map(({ name, panel }, at) => (
        <button
          key={panel}
          type="button"
          title={`${panel} (${at + 1})`}
          aria-keyshortcuts={String(at + 1)}
          disabled={partial}
          onClick={() => show(panel)}
        >
          {name}
          {panel === "Incidents" && incidents > 0 && <span>{formatCount(incidents)}</span>}
          {panel === "Review" && !partial && !session.review.passed && <CircleX data-tone="bad" aria-hidden />}
        </button>
      ))}
      <button type="button" className={styles.steps} onClick={() => showPanel("Steps")}>
        Steps
      </button>
    </nav>
  );
}
