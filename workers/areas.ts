/** The queries of one panel or view, loaded when it is first shown. */
export const AREAS = {
  detail: () => import("./queries/detail.ts"),
  history: () => import("./queries/history.ts"),
  lab: () => import("./queries/lab.ts"),
  mask: () => import("./queries/mask.ts"),
  posture: () => import("./queries/posture.ts"),
  review: () => import("./queries/review.ts"),
  runs: () => import("./queries/runs.ts"),
  search: () => import("./queries/search.ts"),
  share: () => import("./queries/share.ts"),
  task: () => import("./queries/task.ts"),
  turns: () => import("./queries/turns.ts"),
  usage: () => import("./queries/usage.ts"),
};

export type AreaName = keyof typeof AREAS;
export type Area<Name extends AreaName> = Awaited<ReturnType<(typeof AREAS)[Name]>>;
