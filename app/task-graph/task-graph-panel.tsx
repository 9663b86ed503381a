import type { ReactNode } from "react";
import { Panel } from "../ui/index.ts";

export default function TaskGraphPanel(): ReactNode {
  return <Panel title="Task graph" empty="Nothing to show for this session." />;
}
