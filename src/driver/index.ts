export { decide } from "./decide.ts";
export {
  DEFAULT_SETTINGS as DEFAULT_TASK_SETTINGS,
  type Decision as TaskDecision,
  type Observation as TaskObservation,
  type Task,
  type TaskEvent,
} from "./model.ts";
export { repair as repairObservation } from "./observation.ts";
export { observe, observeGroup } from "./observe.ts";
export { compilePlan } from "./plan.ts";
export { resolve as resolveEscalation } from "./resolve.ts";
export { begin as beginTurn, installPlan, newTask } from "./turn.ts";
