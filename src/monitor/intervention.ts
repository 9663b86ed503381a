/** The one policy for stepping in. Hooks, the rules hook, the harness and the framework adapters all ask it. */

import type { CallFacts } from "../facts/facts.ts";
import { postureAfter, postureBefore } from "../posture/effects.ts";
import { explainViolation, type Violation } from "../rules/invariant-monitor.ts";
import type { Incident } from "./assessment.ts";
import type { Assessment } from "./monitor.ts";
import type { AgentStop, HookMode, Overrun, PersonsNote } from "./steering.ts";

/** What an answer can carry at this moment. A denial is absent because every agent takes one before a call. */
export interface Means {
  tell: boolean;
  warn: boolean;
  ask: boolean;
  stop: boolean;
}

export interface Situation {
  /** `wake-up` is a prompt that no person typed. `call` is before the call runs. */
  moment: "prompt" | "wake-up" | "call" | "result" | "turn-end" | "other";
  mode: HookMode;
  can: Means;
  /** A sub-agent's id. Absent for the main agent. */
  agent?: string | undefined;
  /** That agent's latest assessment. */
  latest?: Assessment | undefined;
  /** The call that is about to run, and the rule that it would break. */
  call?: (() => Pick<CallFacts, "commands">) | undefined;
  violation?: Violation | undefined;
  /** Whether a person has marked this pattern "Not a problem". */
  isTolerated?: ((incident: Incident) => boolean) | undefined;
  /** What worked in earlier sessions, if the latest step has met a known problem. */
  hint?: string | undefined;
  overrun?: Overrun | undefined;
  /** What is wrong with the work of the turn that is ending, if anything. */
  review?: (() => string | undefined) | undefined;
  /** What a person has written and the agent has yet to be given, oldest first. */
  notes?: readonly PersonsNote[] | undefined;
}

/** What to do now. It has no way to approve a call, by design. */
export interface Intervention {
  /** For the model: Driftwatch's own templates and the agent's own commands, never tool output. */
  advice: string[];
  note?: PersonsNote;
  /** Why the model must go back to work. */
  sendBack?: string;
  /** For the person at the terminal. */
  warn?: string;
  /** Why the person should confirm this call. */
  ask?: string;
  /** Why this call may not run. */
  deny?: string;
  /** Why the agent must halt. */
  stop?: string;
  /** What happened, for the timeline. */
  log: string[];
}

interface AgentMemory {
  /** Counts the agent's own completed calls: step numbers also count those of other agents. */
  calls: number;
  lastStep: number;
  advised?: { incident: number; at: number };
  escalated?: number;
  stoppedAt?: number;
  postureAt?: number;
}

/** What the policy remembers of one session. Plain JSON; a new session starts from `{}`. */
export interface InterventionMemory {
  /** It stands until a person's next prompt, so that parallel calls and sub-agents all meet it. */
  stop?: AgentStop | undefined;
  sentBack?: boolean;
  timesOver?: number;
  rework?: string;
  /** By id, and "" for the main agent. */
  agents?: Record<string, AgentMemory>;
}

/** Calls that an agent gets to act on advice before it is repeated, and to recover after a person restarts it. */
export const COOLDOWN_STEPS = 5;

interface Decision {
  intervention: Intervention;
  memory: InterventionMemory;
}

/**
 * Decides whether and how to step in. It is pure: pass the memory that it returns to the next call.
 *
 * @example const { intervention, memory } = intervene({}, { moment: "result", mode: "nudge", can, latest });
 */
export function intervene(before: InterventionMemory, situation: Situation): Decision {
  const { moment, mode, can, agent, notes, violation } = situation;
  const [intervention, memory]: [Intervention, InterventionMemory] = [{ advice: [], log: [] }, { ...before }];
  const decision = { intervention, memory };
  if (moment === "prompt" && agent === undefined) {
    // A stop that the agent has yet to meet is not lifted, or it would be lost without a word.
    if (memory.stop?.delivered) memory.stop = undefined;
    memory.sentBack = false;
  }
  if (mode !== "watch" && !memory.stop) {
    if (moment === "result") afterCall(decision, situation);
    if (moment === "prompt" || moment === "wake-up") adviseOnRework(decision, situation);
    if (moment === "call" || moment === "result") keepBudget(decision, situation);
  }
  if (violation) intervention.deny = explainViolation(violation);

  // A note goes with a stop only around a call. At the end of a turn it would send the agent back to work.
  const isHeard = can.tell && agent === undefined && (!memory.stop || moment === "call" || moment === "result");
  const note = isHeard && notes?.[0];
  if (note) {
    // Agents cut a hook's answer at about 10,000 characters, so each carries one note.
    intervention.note = note;
    intervention.log.push(`${note.by ? `A note from ${note.by}` : "Your note"} was given to the agent: ${note.text}`);
  }
  if (memory.stop) deliverStop(decision, memory.stop, situation);
  else if (mode === "guard" && moment === "call" && !violation) askFirst(decision, situation);
  else if (mode === "guard" && moment === "turn-end") sendBack(decision, situation);
  return decision;
}

function advise({ intervention }: Decision, text: string): void {
  intervention.advice.push(text);
  intervention.log.push(`Advised the agent: ${text}`);
}

/** Stops the agent in guard mode, and otherwise tells the person. */
function escalate({ intervention, memory }: Decision, { mode, can }: Situation, cause: string, warning: string): void {
  if (mode === "guard") memory.stop ??= { reason: `Stopped by Driftwatch: ${cause}.`, delivered: false };
  else if (can.warn) {
    intervention.warn = warning;
    intervention.log.push(`Told you that ${cause}.`);
  }
}

function deliverStop({ intervention, memory }: Decision, stop: AgentStop, { can, moment }: Situation): void {
  if (!can.stop) return;
  intervention.stop =
    moment === "wake-up" ? `${stop.reason} A prompt that it scheduled does not restart it.` : stop.reason;
  if (stop.delivered) return;
  intervention.log.push(stop.reason);
  memory.stop = { ...stop, delivered: true };
}

function askFirst({ intervention }: Decision, { can, latest, call }: Situation): void {
  const reason = can.ask && call && postureBefore(latest?.posture, call());
  if (!reason) return;
  intervention.ask = reason;
  intervention.log.push(`Asked you first. ${reason}`);
}

function sendBack({ intervention, memory }: Decision, { can, agent, review }: Situation): void {
  const faults = can.tell && agent === undefined && !memory.sentBack && review?.();
  if (!faults) return;
  memory.sentBack = true;
  intervention.sendBack = faults;
  intervention.log.push(`Sent the agent back to work. ${faults}`);
}

/** A person who tells the agent to go on grants it as much again. */
function keepBudget(decision: Decision, situation: Situation): void {
  const { overrun } = situation;
  if (!overrun || overrun.times <= (decision.memory.timesOver ?? 0)) return;
  decision.memory.timesOver = overrun.times;
  escalate(decision, situation, overrun.text, `this session is over budget: ${overrun.text}.`);
}

/** The advice on rework is of use before the next edit, so it goes out with the prompt if it can, and once a try. */
function adviseOnRework(decision: Decision, { can, latest, isTolerated }: Situation): void {
  const incident = latest?.incident;
  if (!can.tell || incident?.kind !== "rework" || !incident.open || isTolerated?.(incident)) return;
  const attempt = `${incident.raisedAt} ${incident.finding}`;
  if (attempt !== decision.memory.rework) advise(decision, incident.advice.text);
  decision.memory.rework = attempt;
}

function afterCall(decision: Decision, situation: Situation): void {
  const { agent: id = "", mode, can, latest, hint } = situation;
  const { agents = {} } = decision.memory;
  const known = Object.hasOwn(agents, id) ? agents[id] : undefined;
  if (!latest || latest.step === known?.lastStep) return;
  const agent: AgentMemory = { ...known, calls: (known?.calls ?? 0) + 1, lastStep: latest.step };
  decision.memory.agents = { ...agents, [id]: agent };
  const cooled = (at = Number.NEGATIVE_INFINITY): boolean => agent.calls - at >= COOLDOWN_STEPS;

  if (hint && can.tell) advise(decision, hint);
  const { incident, action } = latest;
  if (!incident) {
    const effect = mode === "guard" && can.tell && cooled(agent.postureAt) && postureAfter(latest.posture);
    if (!effect) return;
    agent.postureAt = agent.calls;
    advise(decision, effect.text);
    return;
  }
  if (incident.kind === "rework") adviseOnRework(decision, situation);
  if (incident.kind === "rework" || situation.isTolerated?.(incident)) return;
  if (action === "escalate" && (mode === "guard" ? cooled(agent.stoppedAt) : agent.escalated !== incident.raisedAt)) {
    agent.stoppedAt = agent.calls;
    agent.escalated = incident.raisedAt;
    // A finding can quote tool output, and these words may stay in the conversation, so they leave it out.
    const trouble = `the agent has been stuck for ${incident.steps} steps and is not recovering`;
    escalate(decision, situation, trouble, `${trouble}. It needs you.`);
    if (mode === "guard") return;
  }
  if (can.tell && (agent.advised?.incident !== incident.raisedAt || cooled(agent.advised.at))) {
    agent.advised = { incident: incident.raisedAt, at: agent.calls };
    advise(decision, incident.advice.text);
  }
}
