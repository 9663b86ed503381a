import type { ComponentType, ReactNode } from "react";
import { HomeView } from "../home/home-view.tsx";
import { SessionView } from "../session/preload.ts";
import { useActivity } from "../stores/activity.ts";
import { usePlace, type ViewName } from "../stores/place.ts";
import { focusOn } from "../ui/focus.ts";
import { RenderProbe } from "../ui/rendered.ts";
import { slot } from "../ui/slot.tsx";
import { Activity } from "./activity.tsx";
import { DropZone } from "./drop-zone.tsx";
import { Scroller } from "./scroller.tsx";
import styles from "./shell.module.css";
import { Sidebar } from "./sidebar.tsx";

const SCREENS: Record<ViewName, ComponentType> = {
  home: HomeView,
  session: SessionView,
  wall: slot("The wall", () => import("../wall/wall-view.tsx")),
  search: slot("Search", () => import("../search/search-view.tsx")),
  history: slot("History", () => import("../history/history-view.tsx")),
  runs: slot("Runs", () => import("../runs/runs-view.tsx")),
  review: slot("Review", () => import("../review/review-view.tsx")),
  lab: slot("The lab", () => import("../lab/lab-view.tsx")),
};

function Main({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className={styles.main} aria-busy={useActivity(({ jobs }) => jobs > 0)}>
      {children}
    </main>
  );
}

/** The list of sessions can put many stops between the first Tab and the screen. */
function SkipButton(): ReactNode {
  return (
    <button type="button" className={styles.skip} onClick={() => focusOn(document.querySelector("main")!)}>
      Skip to content
    </button>
  );
}

export function Shell(): ReactNode {
  const view = usePlace((place) => place.view);
  const Screen = SCREENS[view];
  return (
    <div className={styles.shell}>
      <SkipButton />
      <Sidebar />
      <Main>
        <Activity />
        <Scroller>
          <Screen />
        </Scroller>
      </Main>
      <DropZone />
      <RenderProbe />
    </div>
  );
}
