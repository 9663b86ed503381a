import type { ReactNode } from "react";
import { LiveControls, PosturePanel, ReviewPanel, TaskGraphPanel } from "../shell/slots.tsx";
import { useSession } from "../stores/sessions.ts";
import { Panel } from "../ui/index.ts";

export default function SessionView(): ReactNode {
  if (!useSession()) return null;
  return (
    <>
      <LiveControls />
      <Panel title="Steps" />
      <PosturePanel />
      <ReviewPanel />
      <TaskGraphPanel />
    </>
  );
}
