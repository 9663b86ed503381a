import { lazy, type ReactNode, Suspense } from "react";
import { useSession } from "../stores/sessions.ts";
import { Panel } from "../ui/index.ts";

// Most sessions are not tasks, and never need the drawing code.
const TaskPanel = lazy(() => import("./task-panel.tsx"));

export default function TaskGraphPanel(): ReactNode {
  const session = useSession();
  if (session?.format !== "task")
    return <Panel title="Task graph" empty="This session did not run under the task driver, so it has no plan." />;
  return (
    <Suspense fallback={<Panel title="Task graph" />}>
      <TaskPanel key={session.key} session={session} />
    </Suspense>
  );
}
