import { type ReactNode, useMemo } from "react";
import { CAUSES, type ViolationCause } from "../../src/runs/causes.ts";
import { commonestIncidents } from "../../src/runs/common-incidents.ts";
import { gateRuns } from "../../src/runs/gate.ts";
import { DEFAULT_SPRT } from "../../src/runs/sprt.ts";
import { explainGate, explainRate, explainSettings, gateRemarks } from "../../src/runs/wording.ts";
import { Legend } from "../charts/legend.tsx";
import { INCIDENT_WORDS } from "../session/state.ts";
import { setFields, useField } from "../stores/fields.ts";
import { sessionHref } from "../stores/place.ts";
import { capitalise, formatCount, formatPercent, Panel, Prose, plural, Segmented } from "../ui/index.ts";
import type { Run } from "./facets.ts";
import { GateChart } from "./gate-chart.tsx";
import styles from "./runs.module.css";

/** Pairs of a good and a bad rate. The command line takes any pair. */
const STANDARDS = [
  { goodRate: DEFAULT_SPRT.goodRate, badRate: DEFAULT_SPRT.badRate },
  { goodRate: 0.02, badRate: 0.1 },
  { goodRate: 0.05, badRate: 0.2 },
].map((rates) => ({
  rates,
  value: `${100 * rates.goodRate}-${100 * rates.badRate}`,
  label: `${100 * rates.goodRate} / ${formatPercent(rates.badRate)}`,
}));
const TONES = { accept: "good", reject: "bad", undecided: "warn" } as const;

export function Remarks({ remarks }: { remarks: readonly string[] }): ReactNode {
  return remarks.length > 0 && <p className={styles.remarks}>{remarks.join(" ")}</p>;
}

interface GatePanelsProps {
  runs: readonly Run[];
  ignore: readonly ViolationCause[];
  unusual: readonly string[];
  /** The filters that chose these runs, in words. */
  scope: string;
}

export function GatePanels({ runs, ignore, unusual, scope }: GatePanelsProps): ReactNode {
  const wanted = useField("rates");
  const { rates, value } = STANDARDS.find((one) => one.value === wanted) ?? STANDARDS[0]!;
  const verdict = useMemo(() => gateRuns(runs, { ...rates, ignore }), [runs, rates, ignore]);
  const toggle = (cause: ViolationCause): void =>
    setFields({ ignore: CAUSES.filter((one) => ignore.includes(one) !== (one === cause)).join(",") });
  return (
    <div className={styles.gate}>
      <Panel
        title="Release gate"
        about={`A violation rate of ${formatPercent(rates.goodRate)} is good enough, and ${formatPercent(rates.badRate)} is too high. Only the two counts decide, in any order.`}
        actions={
          <Segmented
            label="Good rate against bad rate"
            options={STANDARDS}
            value={value}
            onChange={(next) => setFields({ rates: next })}
          />
        }
      >
        <div>
          <p className={styles.verdict} data-tone={TONES[verdict.decision]}>
            {explainGate(verdict)}
          </p>
          {(scope || unusual.length > 0) && (
            <p className={styles.settings}>
              {[scope && `Only runs with ${scope}.`, ...explainSettings(unusual)].join(" ")}
            </p>
          )}
          <p>{explainRate(verdict)}</p>
        </div>
        <GateChart report={verdict} settings={rates} />
        <div className={styles.caption}>
          <span>Violations ↑ by number of {verdict.used > verdict.rate.samples ? "tasks" : "runs"} →</span>
          <Legend
            items={[
              { label: "Accepts", tone: "good" },
              { label: "Rejects", tone: "bad" },
            ]}
          />
        </div>
        <Remarks remarks={gateRemarks(verdict, runs)} />
      </Panel>
      <Panel
        title="Causes"
        about="Runs with each cause of a violation. One can have several. Untick a cause to ignore it."
      >
        <ul className={styles.causes}>
          {CAUSES.map((cause) => {
            const count = verdict.causes[cause] ?? 0;
            return (
              <li
                key={cause}
                data-tone={ignore.includes(cause) ? "neutral" : "bad"}
                data-none={count === 0 || undefined}
              >
                <label>
                  <input type="checkbox" checked={!ignore.includes(cause)} onChange={() => toggle(cause)} />
                  {capitalise(cause)}
                </label>
                <i style={{ backgroundSize: `${(100 * count) / Math.max(1, runs.length)}%` }} />
                <b>{formatCount(count)}</b>
              </li>
            );
          })}
        </ul>
      </Panel>
    </div>
  );
}

export function CommonestPanel({ runs }: { runs: readonly Run[] }): ReactNode {
  const kinds = useMemo(() => commonestIncidents(runs), [runs]);
  if (kinds.length === 0) return null;
  return (
    <Panel title="Commonest incidents" about="How many runs had each kind, with the case that recurs most.">
      <ol className={styles.common}>
        {kinds.map(({ kind, runs: count, example }) => (
          <li key={kind}>
            <strong>{INCIDENT_WORDS[kind].name}</strong>
            <span>{`${formatCount(count)} of ${plural(runs.length, "run")}`}</span>
            <a href={sessionHref(example.run.key, example.step)}>
              <Prose>{example.finding}</Prose>
            </a>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
