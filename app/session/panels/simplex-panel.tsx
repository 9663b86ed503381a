import type { ReactNode } from "react";
import type { Belief } from "../../../src/monitor/assessment.ts";
import type { Bucket } from "../../../src/session/queries/series.ts";
import { Simplex } from "../../charts/simplex.tsx";
import { usePolicy, useQuery } from "../../engine/use-query.ts";
import { useSettings } from "../../stores/settings.ts";
import { Panel } from "../../ui/index.ts";
import { useSeries, useViewing } from "../viewing.ts";
import { useExplanation } from "./use-explanation.ts";

const PATH_POINTS = 150;
const PACE_MS = 30;

export function SimplexPanel(): ReactNode {
  const now = useExplanation(PACE_MS);
  const zoom = useViewing((viewing) => viewing.zoom);
  const agent = now?.agent;
  // POMCP would need a search for each of the map's points, so the regions are always the grid's.
  const mapped = useSettings(({ planner }) => (planner === "pomcp" ? "the grid planner would do" : "the policy does"));
  // Each agent has a belief of its own, so the line is that of the agent at the cursor. The dots are everyone's.
  const buckets = useQuery(
    now !== undefined && ((engine, key) => engine.series(key, { ...zoom, agent, buckets: PATH_POINTS })),
    [zoom, agent],
  ).data;
  const everyone = useSeries(PATH_POINTS)?.buckets;
  const soFar = (series: Bucket[] = []): Belief[] =>
    series.filter(({ step }) => now && step < now.step).map(({ belief }) => belief);
  return (
    <Panel title="Belief simplex" about={`How the agent seems to be, and what ${mapped} at each belief.`}>
      <Simplex policy={usePolicy()?.map} path={soFar(buckets)} visited={soFar(everyone)} belief={now?.belief} />
    </Panel>
  );
}
