import type { ReactNode } from "react";
import type { Incident } from "../../src/monitor/assessment.ts";

export default function ExportDialog(_: { incident?: Incident | undefined; onClose(): void }): ReactNode {
  return null;
}
