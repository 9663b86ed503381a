import type { ReactNode } from "react";
import type { Incident } from "../../src/monitor/assessment.ts";

export default function IncidentFeedback(_: { incident: Incident }): ReactNode {
  return null;
}
