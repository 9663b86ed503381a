import type { ReactNode } from "react";
import { Panel } from "../ui/index.ts";

export default function ReviewPanel(): ReactNode {
  return <Panel title="Review" empty="Nothing to show for this session." />;
}
