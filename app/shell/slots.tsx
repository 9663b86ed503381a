import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { ErrorBoundary, Panel } from "../ui/index.ts";

type Load<Props> = () => Promise<{ default: ComponentType<Props> }>;
type Slot<Props> = ComponentType<Props> & { preload(): Promise<unknown> };

interface Part<Props> {
  loaded?: ComponentType<Props>;
  preload(): Promise<void>;
  fallback: ReactNode;
}

/** `React.lazy` would hold its fallback on screen for 300 ms, even for a part that was fetched ahead. */
function Loader<Props extends object>({ part, props }: { part: Part<Props>; props: Props }): ReactNode {
  const [{ Loaded, error }, setOutcome] = useState<{ Loaded?: ComponentType<Props>; error?: unknown }>({
    Loaded: part.loaded,
  });
  useEffect(() => {
    if (Loaded) return;
    part.preload().then(
      () => setOutcome({ Loaded: part.loaded }),
      (error: unknown) => setOutcome({ error }),
    );
  }, [part, Loaded]);
  if (error) throw error;
  return Loaded ? <Loaded {...props} /> : part.fallback;
}

/** A part of the page that is fetched when first shown, and that fails alone. */
function slot<Props extends object>(name: string, load: Load<Props>, fallback?: ReactNode): Slot<Props> {
  const part: Part<Props> = {
    fallback,
    async preload() {
      part.loaded = (await load()).default;
    },
  };
  const render = (props: Props): ReactNode => (
    <ErrorBoundary name={name}>
      <Loader part={part} props={props} />
    </ErrorBoundary>
  );
  return Object.assign(render, { preload: part.preload });
}

function panel<Props extends object>(title: string, load: Load<Props>): Slot<Props> {
  return slot(title, load, <Panel title={title} empty="Loading…" />);
}

export const SessionView = slot("The session", () => import("../session/session-view.tsx"));
export const WallView = slot("The wall", () => import("../wall/wall-view.tsx"));
export const RunsView = slot("Runs", () => import("../runs/runs-view.tsx"));
export const ReviewView = slot("Review", () => import("../review/review-view.tsx"));
export const LabView = slot("The lab", () => import("../lab/lab-view.tsx"));

export const CusumPanel = panel("CUSUM", () => import("../session/panels/cusum-panel.tsx"));
export const UsagePanel = panel("Tokens and time", () => import("../session/panels/usage-panel.tsx"));
export const PosturePanel = panel("Posture", () => import("../posture/posture-panel.tsx"));
export const ReviewPanel = panel("Review", () => import("../review/review-panel.tsx"));
export const TaskGraphPanel = panel("Task graph", () => import("../task-graph/task-graph-panel.tsx"));

export const IncidentFeedback = slot("Feedback", () => import("../posture/incident-feedback.tsx"));
export const RulesSetting = slot("Rules", () => import("../posture/rules-setting.tsx"));
export const LiveControls = slot("Live controls", () => import("../wall/live-controls.tsx"));
export const SettingsDialog = slot("Settings", () => import("./settings-dialog.tsx"));
export const KeysDialog = slot("The list of keys", () => import("./keys-dialog.tsx"));
export const ExportDialog = slot("Export", () => import("../share/export-dialog.tsx"));

let preloaded: Promise<unknown> | undefined;

/** Fetches the session screen ahead of need, its steps first. A part that fails says so when it is shown. */
export function preloadSession(): Promise<unknown> {
  preloaded ??= Promise.allSettled([SessionView.preload()]).then(() =>
    Promise.allSettled([
      import("../charts/warm-up.tsx").then(({ warmUpCharts }) => warmUpCharts()),
      ...[CusumPanel, UsagePanel, PosturePanel, ReviewPanel, TaskGraphPanel].map((part) => part.preload()),
    ]),
  );
  return preloaded;
}
