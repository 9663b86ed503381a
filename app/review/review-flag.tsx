import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "../ui/index.ts";

export const REVIEW_ANCHOR = "review-panel";

/** Why the session on screen failed its review. The Review panel sets it. */
export const useReviewFailure = create<{ failure?: string | undefined }>(() => ({}));

/** For the session's header: a run can be on track and still lie about its result, far below the fold. */
export function ReviewFlag(): ReactNode {
  const failure = useReviewFailure((state) => state.failure);
  if (failure === undefined) return null;
  const show = (): void => document.querySelector(`.${REVIEW_ANCHOR}`)?.scrollIntoView({ block: "nearest" });
  return (
    <Button variant="danger" icon={CircleX} title={failure} onClick={show}>
      Review failed
    </Button>
  );
}
