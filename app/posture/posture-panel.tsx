import type { ReactNode } from "react";
import { Panel } from "../ui/index.ts";

export default function PosturePanel(): ReactNode {
  return <Panel title="Posture" empty="Nothing to show for this session." />;
}
