import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Prose, showPanel } from "../ui/index.ts";
import styles from "./review-flag.module.css";

/** Why the session on screen failed its review. The Review panel sets it. */
export const useReviewFailure = create<{ failure?: string | undefined }>(() => ({}));

/** For the session's header: a run can be on track and still lie about its result, far below the fold. */
export function ReviewFlag(): ReactNode {
  const failure = useReviewFailure((state) => state.failure);
  if (failure === undefined) return null;
  return (
    <button type="button" className={styles.flag} data-tone="bad" onClick={() => showPanel("Review")}>
      <CircleX />
      <span>
        <strong>Review failed.</strong> <Prose>{failure}</Prose>
      </span>
    </button>
  );
}
