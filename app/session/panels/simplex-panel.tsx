import type { ReactNode } from "react";
import { Simplex } from "../../charts/simplex.tsx";
import { usePolicy, useQuery } from "../../engine/use-query.ts";
import { Panel } from "../../ui/index.ts";
import { useViewing } from "../viewing.ts";
import { useExplanation } from "./use-explanation.ts";

const PATH_POINTS = 150;

export function SimplexPanel(): ReactNode {
  const now = useExplanation();
  const zoom = useViewing((viewing) => viewing.zoom);
  const agent = now?.agent;
  // Each agent has a belief of its own, so the path is that of the agent at the cursor.
  const buckets = useQuery(
    now !== undefined && ((engine, key) => engine.series(key, { ...zoom, agent, buckets: PATH_POINTS })),
    [zoom, agent],
  ).data;
  const path = buckets?.filter(({ step }) => now && step < now.step).map(({ belief }) => belief);
  return (
    <Panel title="Belief simplex" about="How the agent seems to be, and what the policy does at each belief.">
      <Simplex policy={usePolicy()?.map} path={path} belief={now?.belief} />
    </Panel>
  );
}
