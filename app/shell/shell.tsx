import type { ComponentType, ReactNode } from "react";
import { HomeView } from "../home/home-view.tsx";
import { useActivity } from "../stores/activity.ts";
import { usePlace, type ViewName } from "../stores/place.ts";
import { focusOn } from "../ui/focus.ts";
import { Activity } from "./activity.tsx";
import { DropZone } from "./drop-zone.tsx";
import styles from "./shell.module.css";
import { Sidebar } from "./sidebar.tsx";
import { LabView, ReviewView, RunsView, SessionView, WallView } from "./slots.tsx";

const SCREENS: Record<ViewName, ComponentType> = {
  home: HomeView,
  session: SessionView,
  wall: WallView,
  runs: RunsView,
  review: ReviewView,
  lab: LabView,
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
        <div key={view} className={styles.screen}>
          <Screen />
        </div>
      </Main>
      <DropZone />
    </div>
  );
}
