import { ask } from "../engine/families.ts";
import { slot } from "../ui/slot.tsx";
import { CusumPanel, PosturePanel, ReviewPanel, TurnList, UsagePanel } from "./slots.ts";

export const SessionView = slot("The session", () => import("./session-view.tsx"));

let preloaded: Promise<unknown> | undefined;

/** Fetches the session screen ahead of need, its steps first. A part that fails says so when it is shown. */
export function preloadSession(): Promise<unknown> {
  preloaded ??= Promise.allSettled([SessionView.preload()]).then(() =>
    Promise.allSettled([
      import("../charts/warm-up.tsx").then(({ warmUpCharts }) => warmUpCharts()),
      ask(undefined, (engine) => engine.preloadQueries()),
      ...[ReviewPanel, CusumPanel, PosturePanel, UsagePanel, TurnList].map((part) => part.preload()),
    ]),
  );
  return preloaded;
}
