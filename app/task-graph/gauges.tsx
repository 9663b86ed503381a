import { type ReactNode, useMemo } from "react";
import type { SurprisePoint, TaskView } from "../../src/driver/task-view.ts";
import { type Series, StepChart } from "../charts/step-chart.tsx";
import { StepLink } from "../charts/step-link.tsx";
import { capitalise, formatCount } from "../ui/index.ts";
import styles from "./task-graph-panel.module.css";

const POINTS_SHOWN = 200;
const ITEMS_SHOWN = 200;

function Section({ title, aside, children }: { title: string; aside?: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.section}>
      <div className={styles.heading}>
        <h3>{title}</h3>
        <span>{aside}</span>
      </div>
      {children}
    </div>
  );
}

const latestOf = (count: number): string =>
  count > ITEMS_SHOWN ? `latest ${ITEMS_SHOWN} of ${formatCount(count)}` : "";

export function Fuel({ view: { fuel, steps, limits } }: { view: TaskView }): ReactNode {
  if (fuel === undefined) return <Section title="Fuel">The trace has not said yet.</Section>;
  const left = Math.max(0, fuel);
  const [tone, word] = left === 0 ? ["bad", "Empty: "] : left <= limits.lowFuel ? ["warn", "Low: "] : ["neutral", ""];
  return (
    <Section title="Fuel" aside={`${word}${formatCount(left)} of ${formatCount(steps + left)} steps left`}>
      <meter className={styles.gauge} data-tone={tone} aria-label="Fuel" value={left} max={steps + left} />
    </Section>
  );
}

export function Surprise({ view: { surprise, limits } }: { view: TaskView }): ReactNode {
  const points = useMemo(() => surprise.slice(-POINTS_SHOWN), [surprise]);
  const series = useMemo(
    (): Series<SurprisePoint>[] => [
      { label: "Accumulated", value: (point) => point.accumulated, tone: "info", mark: "area" },
      { label: "Each step", value: (point) => point.surprise, mark: "dot" },
      {
        label: "High",
        value: (point) => (point.surprise > limits.highSurprise ? point.surprise : undefined),
        tone: "warn",
        mark: "dot",
      },
    ],
    [limits.highSurprise],
  );
  const limit = `${limits.stated ? "replans" : "by default replans"} above ${limits.drift}`;
  return (
    <Section title="Surprise" aside={`${(points.at(-1)?.accumulated ?? 0).toFixed(2)}; ${limit}`}>
      {points.length > 0 && (
        <>
          <StepChart label="Surprise by step" points={points} series={series} threshold={limits.drift} height={96} />
          <p className={styles.hint}>
            Dots: each step's own, amber above {limits.highSurprise}. Area: their squares, summed since the last
            success.
          </p>
        </>
      )}
    </Section>
  );
}

export function Invariants({ view: { invariants } }: { view: TaskView }): ReactNode {
  return (
    <Section title="Invariants" aside={latestOf(invariants.length)}>
      {invariants.length === 0 && <p className={styles.hint}>None has fired: no loop, no drift, no empty tank.</p>}
      {invariants.slice(-ITEMS_SHOWN).map(({ step, reason }) => (
        <p key={step}>
          <StepLink step={step}>Step {step}</StepLink>{" "}
          {reason === "fuel_exhausted" ? "The fuel ran out" : capitalise(reason)}
        </p>
      ))}
    </Section>
  );
}

export function Profile({ view: { profile }, unknown }: { view: TaskView; unknown: boolean }): ReactNode {
  return (
    <Section title="Profile" aside={latestOf(profile.length)}>
      {profile.length === 0 ? (
        <p className={styles.hint}>{unknown ? "This trace does not hold it." : "No facts learned yet."}</p>
      ) : (
        <dl className={styles.profile} tabIndex={0}>
          {profile.slice(-ITEMS_SHOWN).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
    </Section>
  );
}
