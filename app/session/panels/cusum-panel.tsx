import type { ReactNode } from "react";
import type { Bucket } from "../../../src/session/queries/series.ts";
import { Legend } from "../../charts/legend.tsx";
import { type Series, StepChart } from "../../charts/step-chart.tsx";
import { usePolicy, useQuery } from "../../engine/use-query.ts";
import { useSession } from "../../stores/sessions.ts";
import { Panel } from "../../ui/index.ts";
import { useSeries } from "../viewing.ts";
import styles from "./cusum-panel.module.css";
import { NO_STEPS, useExplanation } from "./use-explanation.ts";

const POINTS = 160;

const DRIFT: Series<Pick<Bucket, "step" | "cusum" | "alarm">>[] = [
  { label: "Drift", mark: "area", value: ({ cusum }) => cusum },
  { label: "Alarm", mark: "dot", tone: "bad", value: ({ alarm, cusum }) => (alarm ? cusum : undefined) },
];

function DriftLegend({ threshold }: { threshold: number | undefined }): ReactNode {
  return (
    <Legend
      items={[
        { label: "Drift", mark: "line", value: useExplanation()?.cusum.toFixed(1) },
        { label: "Threshold", tone: "bad", mark: "dashed", value: threshold?.toFixed(1) },
        { label: "Alarm", tone: "bad", mark: "dot" },
      ]}
    />
  );
}

export default function CusumPanel(): ReactNode {
  const series = useSeries(POINTS);
  const threshold = usePolicy()?.model.cusum.threshold;
  const stepless = useSession()?.steps === 0;
  const moments = useQuery(stepless && ((engine, key) => engine.moments(key, POINTS)), [stepless]).data;
  return (
    <Panel
      title="CUSUM"
      about="Evidence of drift, added up. Crossing the threshold raises an alarm."
      empty={stepless && !moments?.length && NO_STEPS}
    >
      <div className={styles.charts}>
        {stepless && moments && (
          <>
            <DriftLegend threshold={threshold} />
            <StepChart
              label="CUSUM by moment, with its threshold and alarms"
              points={moments}
              series={DRIFT}
              threshold={threshold}
            />
            <p className="quiet">There is no tool call. Each point is a prompt, a reply or an error that counted.</p>
          </>
        )}
        {series && (
          <>
            <DriftLegend threshold={threshold} />
            <StepChart
              label="CUSUM by step, with its threshold and alarms"
              points={series.buckets}
              range={series.range}
              series={DRIFT}
              threshold={threshold}
              height={200}
              linked
            />
          </>
        )}
      </div>
    </Panel>
  );
}
