import type { ReactNode } from "react";
import { setStep } from "../stores/place.ts";
import styles from "./step-link.module.css";

/** A step's number, which moves the cursor there. */
export function StepLink({ step, children }: { step: number; children?: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      className={styles.link}
      aria-label={children ? undefined : `Go to step ${step}`}
      onClick={() => setStep(step)}
    >
      {children ?? step}
    </button>
  );
}
