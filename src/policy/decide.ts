import { ACTIONS } from "./pomdp.ts";

export const CONTINUE = ACTIONS.indexOf("continue");
export const GATHER = ACTIONS.indexOf("gather");
export const CORRECT = ACTIONS.indexOf("correct");
export const ESCALATE = ACTIONS.indexOf("escalate");

/** In steps of work. Another action must be this much better than the last one, so that the choice does not flicker. */
const MARGIN = 0.01;
/** A call for a person is not taken back as lightly. */
const ESCALATION_MARGIN = 0.5;
/** Advice gets this many moments to work before a person is called. */
const ADVICE_FIRST = 3;

export interface Decision {
  /** Index into `ACTIONS`. */
  action: number;
  /** The CUSUM has alarmed, and the policy has not said `continue` since. */
  alarmed: boolean;
  /** Moments since then at which it chose `correct` or more. */
  advised: number;
}

export const UNDISTURBED: Decision = { action: CONTINUE, alarmed: false, advised: 0 };

/**
 * The allowed action of highest value. `correct` and `escalate` are allowed only after an alarm, so the false-alarm
 * budget holds whatever the costs. `escalate` becomes `correct` until advice has been tried, and while the person
 * already `knows` of the trouble.
 */
export function decide(values: ArrayLike<number>, alarm: boolean, last: Decision, knows = false): Decision {
  const alarmed = alarm || last.alarmed;
  let action = last.action;
  let best = values[action]! + (action === ESCALATE ? ESCALATION_MARGIN : MARGIN);
  for (let other = 0; other <= (alarmed ? ESCALATE : GATHER); other++) {
    if (values[other]! > best) {
      action = other;
      best = values[other]!;
    }
  }
  if (action === ESCALATE && (knows || last.advised < ADVICE_FIRST)) action = CORRECT;
  if (action === CONTINUE) return UNDISTURBED;
  return { action, alarmed, advised: knows ? 0 : last.advised + +(action >= CORRECT) };
}
