import { panelSlot, slot } from "../ui/slot.tsx";

export const CusumPanel = panelSlot("CUSUM", () => import("./panels/cusum-panel.tsx"));
export const UsagePanel = panelSlot("Tokens and time", () => import("./panels/usage-panel.tsx"));
export const PosturePanel = panelSlot("Posture", () => import("../posture/posture-panel.tsx"));
export const ReviewPanel = panelSlot("Review", () => import("../review/review-panel.tsx"));
export const TaskGraphPanel = panelSlot("Task graph", () => import("../task-graph/task-panel.tsx"));
export const DetailPanels = slot("Details", () => import("./panels/detail-panels.tsx"));
export const TurnList = slot("Turns", () => import("./steps/turn-list.tsx"));

export const IncidentFeedback = slot("Feedback", () => import("../posture/incident-feedback.tsx"));
export const LiveControls = slot("Live controls", () => import("../wall/live-controls.tsx"));
export const MarkDialog = slot("Marking", () => import("../runs/mark-dialog.tsx"));
export const ExportDialog = slot("Export", () => import("../share/export-dialog.tsx"));
export const KeptSession = slot("The session", () => import("../search/kept-session.tsx"));
