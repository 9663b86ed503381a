import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary, Panel } from "../ui/index.ts";

/** A part of the page that is fetched when first shown, and that fails alone. */
function slot<Props extends object>(
  name: string,
  load: () => Promise<{ default: ComponentType<Props> }>,
  fallback?: ReactNode,
): ComponentType<Props> {
  const Part = lazy(load);
  return (props) => (
    <ErrorBoundary name={name}>
      <Suspense fallback={fallback}>
        <Part {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}

function panel<Props extends object>(
  title: string,
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  return slot(title, load, <Panel title={title} empty="Loading…" />);
}

export const WallView = slot("The wall", () => import("../wall/wall-view.tsx"));
export const RunsView = slot("Runs", () => import("../runs/runs-view.tsx"));
export const ReviewView = slot("Review", () => import("../review/review-view.tsx"));
export const LabView = slot("The lab", () => import("../lab/lab-view.tsx"));

export const PosturePanel = panel("Posture", () => import("../posture/posture-panel.tsx"));
export const ReviewPanel = panel("Review", () => import("../review/review-panel.tsx"));
export const TaskGraphPanel = panel("Task graph", () => import("../task-graph/task-graph-panel.tsx"));

export const IncidentFeedback = slot("Feedback", () => import("../posture/incident-feedback.tsx"));
export const RulesSetting = slot("Rules", () => import("../posture/rules-setting.tsx"));
export const LiveControls = slot("Live controls", () => import("../wall/live-controls.tsx"));
export const ExportDialog = slot("Export", () => import("../share/export-dialog.tsx"));
