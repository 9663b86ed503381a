import type { ReactNode } from "react";
import { type Critique, DIMENSIONS, type Dimension, type Issue, type Severity } from "../../src/review/critique.ts";
import { StepLink } from "../charts/step-link.tsx";
import { Badge, capitalise, Meter, Prose, Row, type Tone } from "../ui/index.ts";
import styles from "./review.module.css";

const SEVERITY_TONES: Record<Severity, Tone> = { high: "bad", medium: "warn", low: "neutral" };
const DIMENSION_WORDS: Record<Dimension, string> = {
  correctness: "Correctness",
  completeness: "Completeness",
  risk_safety: "Safety",
};

function Score({ label, value }: { label: string; value: number }): ReactNode {
  const tone = value < 0.4 ? "bad" : value <= 0.7 ? "warn" : "good";
  return <Meter label={label} share={value} tone={tone} text={value.toFixed(2)} />;
}

/** `linked`: the issues' steps are those of the session on screen. */
function Issues({ issues, linked }: { issues: readonly Issue[]; linked?: boolean }): ReactNode {
  if (issues.length === 0) return null;
  return (
    <ul className={styles.issues}>
      {issues.map(({ severity, detail, fix_hint, steps = [] }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two issues can be alike in every field
        <li key={index}>
          <Badge tone={SEVERITY_TONES[severity]}>{capitalise(severity)}</Badge>
          <div>
            <p>
              <Prose>{detail}</Prose>
            </p>
            {fix_hint && <p className="quiet">Fix: {fix_hint}</p>}
            {linked && steps.length > 0 && (
              <Row>
                <span className="quiet">{steps.length === 1 ? "Step" : "Steps"}</span>
                {[...new Set(steps)].map((step) => (
                  <StepLink key={step} step={step} />
                ))}
              </Row>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

export function CritiqueBody({ critique, linked }: { critique: Critique; linked?: boolean }): ReactNode {
  const { reviewer, confidence, scores, issues, verdict_reason, fallback, risk_flags = [] } = critique;
  return (
    <>
      {!issues.some(({ detail }) => detail === verdict_reason) && <p>{verdict_reason}</p>}
      <Issues issues={issues} linked={linked} />
      {risk_flags.length > 0 && (
        <Row>
          {[...new Set(risk_flags)].map((flag) => (
            <Badge key={flag} tone="warn">
              {capitalise(flag.replaceAll("_", " "))}
            </Badge>
          ))}
        </Row>
      )}
      {!fallback && (
        <div className={styles.meters}>
          {reviewer !== "evidence" && <Score label="Confidence" value={confidence} />}
          {DIMENSIONS.map(
            (name) =>
              scores[name] !== undefined && <Score key={name} label={DIMENSION_WORDS[name]} value={scores[name]} />,
          )}
        </div>
      )}
    </>
  );
}
