export type { Incident } from "./monitor/assessment.ts";
export type { Step, StepReport } from "./trace/step.ts";
