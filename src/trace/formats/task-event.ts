/** What the reader and the driver both ask of a line of a task's trace. */
import { asObject, asText, type Json } from "../json.ts";

export function isObservation(event: Json): boolean {
  return event.action === "observe" || event.action === "observe_parallel";
}

/** Traces from pymh have no `success`, but their repair made completeness agree with it. */
export function succeeded(observed: Json): boolean {
  return observed.success === undefined
    ? asObject(observed.conditions).completeness === "full"
    : observed.success === true;
}

/** Why a person is needed, in words that make sense away from the task. */
export function escalationText({ source_task, reason, detail }: Json): string {
  const [node, why] = [asText(source_task), asText(reason)];
  const asked = why === "condition_triggered" || why === "verify escalation";
  const plain = asked ? "asks for a person" : /max attempts/.test(why) ? "has used all its attempts" : undefined;
  const what = node && plain ? `Step ${node} ${plain}` : node ? `At step ${node}, ${why}` : why;
  return detail ? `${what}: ${asText(detail)}` : what;
}
