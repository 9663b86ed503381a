import type { ComponentType, ReactNode } from "react";
import { usePlace, type ViewName } from "../stores/place.ts";
import styles from "./shell.module.css";
import { Sidebar } from "./sidebar.tsx";
import { LabView, PosturePanel, ReviewPanel, ReviewView, RunsView, TaskGraphPanel, WallView } from "./slots.tsx";

const SCREENS: Record<ViewName, ComponentType> = {
  home: WallView,
  session: () => (
    <>
      <PosturePanel />
      <ReviewPanel />
      <TaskGraphPanel />
    </>
  ),
  wall: WallView,
  runs: RunsView,
  review: ReviewView,
  lab: LabView,
};

export function Shell(): ReactNode {
  const Screen = SCREENS[usePlace((place) => place.view)];
  return (
    <div className={styles.shell}>
      <Sidebar />
      <main className={styles.main}>
        <Screen />
      </main>
    </div>
  );
}
