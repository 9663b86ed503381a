import { type ReactNode, useState } from "react";
import { amountOf } from "../../../src/runs/history/figures.ts";
import { tokensInIncidents } from "../../../src/session/incident-tokens.ts";
import type { Bucket } from "../../../src/session/queries/series.ts";
import { type Series, StepChart } from "../../charts/step-chart.tsx";
import { area } from "../../engine/pool.ts";
import { useQuery } from "../../engine/use-query.ts";
import { ownPrices } from "../../history/own-prices.ts";
import { useSession } from "../../stores/sessions.ts";
import { formatCompact, formatDuration, Panel, Segmented, Stat, Stats } from "../../ui/index.ts";
import { useSeries } from "../viewing.ts";
import { ContextUseChart } from "./context-use.tsx";
import styles from "./usage-panel.module.css";

const POINTS = 160;
const SUB_AGENTS_SHOWN = 5;

/** A bucket holds sums, and the chart shows them per step. */
function perStep(label: string, sum: (bucket: Bucket) => number | undefined, unit = 1): Series<Bucket>[] {
  const value = (bucket: Bucket): number | undefined => {
    const total = sum(bucket);
    return total === undefined ? undefined : total / unit / bucket.steps;
  };
  return [{ label, mark: "area", value }];
}

const MEASURES = {
  tokens: perStep("Tokens per step", ({ tokens }) => tokens),
  output: perStep("Output tokens per step", ({ outputTokens }) => outputTokens),
  seconds: perStep("Seconds per call", ({ duration }) => duration, 1000),
};
type Measure = keyof typeof MEASURES;

export default function UsagePanel(): ReactNode {
  const { tokens, cost, startedAt, updatedAt, incidents, context, steps } = useSession()!;
  const series = useSeries(POINTS);
  const [chosen, setChosen] = useState<Measure | "context">("context");
  const { data, error } = useQuery(
    (tokens !== undefined || cost !== undefined) &&
      (async (engine, key) => (await area(engine, "usage")).usage(key, await ownPrices())),
    [],
  );
  const measures = (Object.keys(MEASURES) as Measure[]).filter((name) =>
    series?.buckets.some((bucket) => MEASURES[name][0]!.value(bucket) !== undefined),
  );
  const stated = context && data?.context?.points.length !== 0 ? (["context", ...measures] as const) : measures;
  const measure = stated.find((name) => name === chosen) ?? stated[0];
  const elapsed = startedAt === undefined || updatedAt === undefined ? undefined : updatedAt - startedAt;
  const lost = tokensInIncidents(incidents);
  return (
    <Panel
      title="Tokens and time"
      about="What the run spent. The cost is an estimate at API prices."
      actions={
        measure &&
        stated.length > 1 && <Segmented label="Chart" options={stated} value={measure} onChange={setChosen} />
      }
      empty={!tokens && cost === undefined && elapsed === undefined && "This trace states no tokens, times or cost."}
    >
      <Stats>
        <Stat label="Tokens" value={formatCompact(tokens?.total)} />
        {tokens?.cached !== undefined && <Stat label="Cached" value={formatCompact(tokens.cached)} />}
        {tokens?.output !== undefined && <Stat label="Output" value={formatCompact(tokens.output)} />}
        {lost > 0 && <Stat label="In incidents" value={formatCompact(lost)} />}
        <Stat label="Elapsed" value={formatDuration(elapsed)} />
        {data && <Stat label="Cost" value={data.bill.cost === null ? "Unknown" : amountOf(data.bill)} />}
      </Stats>
      {error && <p className={styles.note}>{error}</p>}
      {measure === "context" && data?.context && context && (
        <ContextUseChart chart={data.context} used={context.used} steps={steps} />
      )}
      {series && measure && measure !== "context" && (
        <StepChart
          label={MEASURES[measure][0]!.label}
          points={series.buckets}
          range={series.range}
          series={MEASURES[measure]}
          height={96}
          linked
        />
      )}
      {data?.subAgents[0] && (
        <ul className={styles.list} aria-label="The dearest sub-agents">
          {data.subAgents.slice(0, SUB_AGENTS_SHOWN).map((own) => (
            <li key={own.agent}>
              <b>{amountOf(own)}</b>
              <span>Sub-agent: {own.title}</span>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
