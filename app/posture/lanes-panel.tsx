import type { ReactNode } from "react";
import { LIFECYCLE_STATES } from "../../src/posture/reading.ts";
import { Band } from "../charts/band.tsx";
import { useSession } from "../stores/sessions.ts";
import { Panel } from "../ui/index.ts";
import styles from "./posture-panel.module.css";
import { spansOf, usePostureHistory, usePostureSeries } from "./use-posture.ts";
import { LIFECYCLE_WORDS } from "./words.ts";

function Stages(): ReactNode {
  const series = usePostureSeries();
  const spans = spansOf(series?.points ?? [], ({ lifecycle }) => LIFECYCLE_WORDS[lifecycle].tone);
  return series && <Band label="Lifecycle over time" range={series.range} spans={spans} />;
}

function AtCursor(): ReactNode {
  const history = usePostureHistory().data;
  return (
    <div className={styles.lanes}>
      <ol className={styles.lifecycle} aria-label="Lifecycle">
        {LIFECYCLE_STATES.slice(1).map((state) => (
          <li
            key={state}
            data-tone={LIFECYCLE_WORDS[state].tone}
            aria-current={state === history?.reading.lifecycle ? "step" : undefined}
          >
            {LIFECYCLE_WORDS[state].name}
          </li>
        ))}
      </ol>
      <p className="quiet">Lane score {history?.laneScore.toFixed(2)}</p>
    </div>
  );
}

export function LanesPanel(): ReactNode {
  return (
    <Panel
      title="Lanes"
      about="The stage of the work, and how orderly its moves between looking, changing and checking are."
      empty={useSession()?.steps === 0 && "There are no steps yet."}
    >
      <Stages />
      <AtCursor />
    </Panel>
  );
}
