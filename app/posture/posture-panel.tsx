import type { ReactNode } from "react";
import type { PostureBucket } from "../../src/session/queries/posture.ts";
import { Band } from "../charts/band.tsx";
import { Legend } from "../charts/legend.tsx";
import { type Series, StepChart } from "../charts/step-chart.tsx";
import { useCursor, useSession } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import { capitalise, Notice, Panel } from "../ui/index.ts";
import { PostureChanges } from "./posture-changes.tsx";
import { PostureDiagram } from "./posture-diagram.tsx";
import styles from "./posture-panel.module.css";
import { RulesDiagram } from "./rules-diagram.tsx";
import { spansOf, usePostureHistory, usePostureSeries } from "./use-posture.ts";
import { POSTURE_WORDS } from "./words.ts";

const SCORES: Series<PostureBucket>[] = [
  { label: "Threat", value: ({ threat }) => threat, tone: "bad", mark: "area" },
  { label: "Safety", value: ({ safety }) => safety, tone: "good" },
];
const SCORE_DOMAIN = [0, 1] as const;

function Charts(): ReactNode {
  const series = usePostureSeries();
  if (!series) return null;
  const spans = spansOf(series.points, ({ posture }) => POSTURE_WORDS[posture].tone);
  return (
    <>
      <StepChart label="Threat against safety" {...series} series={SCORES} domain={SCORE_DOMAIN} height={120} linked />
      <div className={styles.bands}>
        <span>Posture</span>
        <Band label="Posture over time" range={series.range} spans={spans} />
      </div>
    </>
  );
}

/** Everything that follows the cursor. The charts come as children, so that a scrub does not draw them again. */
function AtCursor({ children }: { children: ReactNode }): ReactNode {
  const step = useCursor();
  const { rules } = useSettings();
  const incidents = useSession()?.incidents ?? [];
  const { data: history, error } = usePostureHistory();
  if (!history) return error ? <Notice tone="bad">{error}</Notice> : null;
  const { reading } = history;
  const { name, tone, meaning } = POSTURE_WORDS[reading.posture];
  return (
    <div className={styles.parts}>
      <div className={styles.part}>
        <p className={styles.now}>
          <strong data-tone={tone}>
            {name}
            {history.agent > 0 && ", in a sub-agent"}.
          </strong>{" "}
          {meaning}
        </p>
        <PostureDiagram history={history} />
      </div>
      <div className={styles.part}>
        <Legend
          items={[
            { label: "Threat", tone: "bad", value: reading.threat.toFixed(2) },
            { label: "Safety", tone: "good", mark: "line", value: reading.safety.toFixed(2) },
          ]}
        />
        {children}
        {rules && (
          <div className={styles.rules}>
            <h3>{capitalise(rules.name ?? "rules")}</h3>
            <RulesDiagram
              rules={rules}
              state={history.ruleState}
              broken={incidents.find(({ kind, from }) => kind === "rule" && from === step)}
            />
          </div>
        )}
      </div>
      <PostureChanges history={history} />
    </div>
  );
}

export default function PosturePanel(): ReactNode {
  return (
    <Panel
      title="Posture"
      about="How careful the agent should be, and when it has seen enough to decide."
      empty={useSession()?.steps === 0 && "There are no steps yet."}
    >
      <AtCursor>
        <Charts />
      </AtCursor>
    </Panel>
  );
}
