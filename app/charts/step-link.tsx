import type { ReactNode } from "react";
import { setStep } from "../stores/place.ts";
import { isNarrow, showPanel } from "../ui/index.ts";
import styles from "./step-link.module.css";

/** In one column the list of steps is off screen, where nobody would see the cursor move. */
export function showStep(step: number): void {
  setStep(step);
  if (isNarrow()) showPanel("Steps");
}

/** A step's number, which moves the cursor there. */
export function StepLink({ step, children }: { step: number; children?: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      className={styles.link}
      aria-label={children ? undefined : `Go to step ${step}`}
      onClick={() => showStep(step)}
    >
      {children ?? step}
    </button>
  );
}
