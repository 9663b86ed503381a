import type { ReactNode } from "react";
import type { Bucket } from "../../../src/session/queries/series.ts";
import { Legend } from "../../charts/legend.tsx";
import { type Series, StepChart } from "../../charts/step-chart.tsx";
import { useSession } from "../../stores/sessions.ts";
import { Panel } from "../../ui/index.ts";
import { useSeries } from "../viewing.ts";
import { NO_STEPS } from "./use-explanation.ts";

const POINTS = 160;
const HEIGHT = 110;

/** In the order of `EVENT_TYPES`. */
const INTENSITIES = (
  [
    { label: "Successes", tone: "good", mark: "line" },
    { label: "Errors", tone: "bad", mark: "area" },
    { label: "Prompts", tone: "info", mark: "dashed" },
    { label: "Calls", tone: "neutral", mark: "dashed" },
  ] as const
).map((series, type): Series<Bucket> => ({ ...series, value: ({ intensities }) => intensities[type] }));
const INTENSITY_LEGEND = INTENSITIES.map(({ label, tone, mark }) => ({ label, tone, mark }));

export function HawkesPanel(): ReactNode {
  const series = useSeries(POINTS);
  return (
    <Panel
      title="Hawkes intensities"
      about="The rate at which each kind of event is expected, given those just before."
      actions={<Legend items={INTENSITY_LEGEND} />}
      empty={useSession()?.steps === 0 && NO_STEPS}
    >
      <div style={{ height: HEIGHT }}>
        {series && (
          <StepChart
            label="Hawkes intensities by step"
            points={series.buckets}
            range={series.range}
            series={INTENSITIES}
            height={HEIGHT}
            linked
          />
        )}
      </div>
    </Panel>
  );
}
