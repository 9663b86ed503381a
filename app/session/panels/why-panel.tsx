import type { ReactNode } from "react";
import type { PlannerName } from "../../../src/monitor/settings.ts";
import { ACTIONS, type Action } from "../../../src/policy/pomdp.ts";
import type { Explanation } from "../../../src/session/queries/explain.ts";
import { StepLink } from "../../charts/step-link.tsx";
import { useQuery } from "../../engine/use-query.ts";
import { useActivity } from "../../stores/activity.ts";
import { useSession } from "../../stores/sessions.ts";
import { useSettings } from "../../stores/settings.ts";
import {
  ACTION_TONES,
  Badge,
  capitalise,
  formatNumber,
  formatPercent,
  formatRank,
  HEALTH_STATES,
  Panel,
} from "../../ui/index.ts";
import { useSettled } from "../../ui/use-settled.ts";
import { ACTION_ICONS } from "../state.ts";
import { NO_STEPS, useExplanation } from "./use-explanation.ts";
import styles from "./why-panel.module.css";

const MEANINGS: Record<Action, string> = {
  continue: "Leave the agent to its work.",
  gather: "Watch closely before stepping in.",
  correct: "Give the agent advice.",
  escalate: "Stop and bring in a person.",
};

const BETWEEN: Record<NonNullable<Explanation["between"]>, string> = {
  prompt: "the next prompt",
  words: "the reply that follows",
  interrupt: "the interrupt that follows",
  "model-error": "the model's errors",
  compaction: "the compactions",
  delegation: "the brief that it hands on",
  opinion: "a second opinion",
};

/** The weight, in log-odds, that fills a bar of evidence. */
const FULL_BAR = 4;

const usePlanner = (): PlannerName => useSettings((settings) => settings.planner ?? "grid");

/** For a step: the values of the planner that does not decide, and the verdict of hindsight. */
function useSecondOpinions(now: Explanation | undefined): { other?: number[]; hindsight?: string } {
  const rival = usePlanner() === "grid" ? "pomcp" : "grid";
  const rested = useSettled(now);
  const busy = useActivity(({ jobs }) => jobs > 0);
  const { data } = useQuery(
    rested !== undefined &&
      rested.step > 0 &&
      !busy &&
      (async (engine, key) => {
        const { step, belief } = rested;
        const [other, past] = await Promise.all([engine.valuesAt(belief, rival), engine.hindsight(key, step)]);
        return {
          step,
          other,
          hindsight: `${HEALTH_STATES[past.state]}, ${formatPercent(past.belief[past.state])}`,
        };
      }),
    [rested, rival, busy],
  );
  return data && data.step === now?.step ? data : {};
}

function Values({ now, other }: { now: Explanation; other: number[] | undefined }): ReactNode {
  const planner = usePlanner();
  const cell = (values: number[] | undefined, index: number): ReactNode => (
    <td data-best={(values && values[index] === Math.max(...values)) || undefined}>
      {values ? formatNumber(values[index]) : now.step > 0 ? "…" : "–"}
    </td>
  );
  return (
    <table className={styles.values}>
      <thead>
        <tr>
          <th title="The expected steps of work lost from here on, as a negative number. Higher is better.">Q value</th>
          <th>Grid{planner === "grid" && " (decides)"}</th>
          <th>POMCP{planner === "pomcp" && " (decides)"}</th>
        </tr>
      </thead>
      <tbody>
        {ACTIONS.map((action, index) => (
          <tr key={action} data-tone={ACTION_TONES[action]} data-taken={action === now.action || undefined}>
            <th scope="row">{capitalise(action)}</th>
            {cell(planner === "grid" ? now.values : other, index)}
            {cell(planner === "pomcp" ? now.values : other, index)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Evidence({ now: { reasons, score, between } }: { now: Explanation }): ReactNode {
  const widest = Math.max(FULL_BAR, reasons[0]?.weight ?? 0);
  return (
    <dl className={styles.evidence}>
      <div
        className={styles.total}
        title="How much the work looks like drift, in log-odds. Signals fade over the steps that follow them."
      >
        <dt>Evidence, from {between ? BETWEEN[between] : "this step and recent ones"}</dt>
        <dd>score {formatNumber(score, 1)}</dd>
      </div>
      {reasons.length === 0 && (
        <div>
          <dt>{between === "opinion" ? "The judge thinks that it is on track" : "No signal of drift"}</dt>
          <dd>–</dd>
        </div>
      )}
      {reasons.map(({ id, label, weight }) => (
        <div
          key={id}
          className={styles.reason}
          style={{ backgroundSize: `${(100 * weight) / widest}% 18px` }}
          title={label}
        >
          <dt>{label}</dt>
          <dd>+{weight.toFixed(1)}</dd>
        </div>
      ))}
    </dl>
  );
}

function meaningOf({ action, values, pending }: Explanation): string {
  if (pending) return "This step is judged once its result arrives.";
  const best = values.indexOf(Math.max(...values));
  const correct = ACTIONS.indexOf("correct");
  if (action === "correct" && best > correct) {
    return "Give the agent advice. A person is called only after that, and never for rework.";
  }
  const held = best >= correct && ACTIONS.indexOf(action) < correct;
  return held ? `${capitalise(ACTIONS[best]!)} is worth more, but is held until the CUSUM alarms.` : MEANINGS[action];
}

export function WhyPanel(): ReactNode {
  const now = useExplanation();
  const { other, hindsight } = useSecondOpinions(now);
  const badge = now && (
    <Badge tone={ACTION_TONES[now.action]} icon={ACTION_ICONS[now.action]}>
      {capitalise(now.action)}
    </Badge>
  );
  return (
    <Panel
      title="Why this action"
      about={now && meaningOf(now)}
      actions={badge}
      empty={useSession()?.steps === 0 && !now && NO_STEPS}
    >
      {now && (
        <div className={styles.why}>
          <Evidence now={now} />
          <Values now={now} other={other} />
          <dl className={styles.facts}>
            <div>
              <dt>CUSUM rising since</dt>
              <dd>{now.cusum > 0 && now.changePoint > 0 ? <StepLink step={now.changePoint} /> : "–"}</dd>
            </div>
            <div title="The likeliest path of states, knowing the later steps too">
              <dt>In hindsight</dt>
              <dd>{hindsight ?? (now.step > 0 ? "…" : "–")}</dd>
            </div>
            <div title="For comparing runs of one agent; not a probability. Under 50 it mostly reflects work done; over 50 the run needs a person.">
              <dt>Risk rank</dt>
              <dd>{formatRank(now.risk)}</dd>
            </div>
          </dl>
        </div>
      )}
    </Panel>
  );
}
