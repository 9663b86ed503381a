import type { Step } from "../facts/facts.ts";
import { type StepReport, toStep } from "../facts/step.ts";
import type { Judge } from "../judge/judge.ts";
import type { JudgedAgent } from "../judge/judged-agent.ts";
import { opinionNote } from "../judge/opinion.ts";
import { type Handover, handoverNote } from "../monitor/incident-handover.ts";
import { type Intervention, type InterventionMemory, intervene, type Situation } from "../monitor/intervention.ts";
import { type Assessment, Monitor, type MonitorState } from "../monitor/monitor.ts";
import type { Settings } from "../monitor/settings.ts";
import {
  explainViolation,
  HardInvariantViolation,
  InvariantMonitor,
  type Violation,
} from "../rules/invariant-monitor.ts";
import { InputError, messageOf } from "../trace/input-error.ts";
import type { Json } from "../trace/json.ts";
import { serialisable } from "./serialisable.ts";

/** Takes lines of trace.jsonl for one session. */
export type TraceSink = (session: string, lines: Json[]) => void;

export interface OversightOptions {
  /** The Monitor's settings. Reuse one object: its policy is solved once. A call that its `rules` forbid is not run. */
  settings?: Settings | undefined;
  /** Where the trace goes; `false` for nowhere. */
  trace?: TraceSink | false | undefined;
  /** Gives a second opinion when the action is `gather`. Without one, nothing is sent. */
  judge?: Judge | undefined;
  /** Whether a person has marked an incident's pattern "Not a problem". It then gets no advice and no stop. */
  isTolerated?: Situation["isTolerated"];
}

/** A step, and what to do after it. */
export interface AfterStep {
  step: Step;
  assessment: Assessment;
  /** Words for the model. They never quote tool output. */
  advice: string | undefined;
  /** Set on `escalate`: stop, and give this note to a person. */
  handover: string | undefined;
}

/** Plain JSON, of bounded size apart from the incidents. */
export interface OverseerState {
  version: 1 | 2;
  session: string;
  monitor: MonitorState;
  goal: string;
  recent: Handover["steps"];
  /** Absent in version 1. */
  policy?: InterventionMemory;
}

export const DEFAULT_MAX_STEPS = 50;
/** A handover note lists what was tried in this many steps. */
const STEPS_KEPT = 40;
const GOAL_LENGTH = 1000;
/** A loop of our own can always be advised and stopped, but has no person at hand. */
const MEANS = { tell: true, stop: true, warn: false, ask: false };
/** Marks our messages, so that neither the model nor an adapter takes them for a person's. */
export const ADVICE_MARK = "[Driftwatch]";
export const NOT_RUN = `${ADVICE_MARK} This call was not run.`;

export const refusalOf = (violation: Violation): string => `${NOT_RUN} ${explainViolation(violation)}`;

/** Puts one agent under the Monitor and writes its trace. The harness and every adapter are built on it. */
export class Overseer {
  readonly session: string;
  /** Follows calls as they run, ahead of the Monitor, which hears of them afterwards. */
  readonly invariants: InvariantMonitor | undefined;
  /** The note for a person, from an escalation until a person next speaks. */
  handover: string | undefined;
  readonly judged: JudgedAgent | undefined;
  readonly #monitor: Monitor;
  readonly #trace: TraceSink | undefined;
  readonly #isTolerated: Situation["isTolerated"];
  #steps: number;
  #goal: string;
  #recent: Handover["steps"];
  #policy: InterventionMemory;
  #said = "";
  #running = 0;
  #advice: string | undefined;
  #handedOver = false;

  /** `from` is a saved state, or the start of a new session's id. */
  constructor(from: OverseerState | string, { settings, trace, judge, isTolerated }: OversightOptions = {}) {
    const state = typeof from === "string" ? undefined : from;
    if (state && state.version !== 1 && state.version !== 2) {
      throw new InputError(`This saved oversight has version ${state.version}; this Driftwatch reads versions 1 and 2`);
    }
    this.session = state?.session ?? `${from}-${crypto.randomUUID().slice(0, 8)}`;
    this.invariants = settings?.rules && new InvariantMonitor(settings.rules, state?.monitor.ruleState);
    this.#monitor = new Monitor(settings, state?.monitor);
    this.judged = judge?.agent(this.session);
    this.#trace = trace || undefined;
    this.#steps = state?.monitor.steps ?? 0;
    this.#goal = state?.goal ?? "";
    this.#recent = state?.recent ?? [];
    this.#policy = state?.policy ?? {};
    this.#isTolerated = isTolerated;
  }

  prompt(text: string): void {
    // A later prompt is often just "continue", so the goal keeps the first request too.
    this.#goal = (this.#goal ? `${this.#goal.split("\nThen: ")[0]}\nThen: ${text}` : text).slice(0, GOAL_LENGTH);
    this.judged?.reply(this.#said);
    this.judged?.prompt(text);
    this.#said = "";
    this.handover = this.#advice = undefined;
    this.#handedOver = false;
    this.record({ type: "user", text });
    this.#heed("prompt", this.#monitor.prompt(text));
  }

  /** The agent's words, and what the request that produced them cost. */
  say(text: string, tokens?: number): void {
    this.#said = text;
    if (text !== "" || tokens !== undefined) this.record({ type: "assistant", text, tokens });
    if (text !== "") this.#monitor.notice({ type: "words", text });
  }

  /** Runs a tool if the rules allow it, and assesses the step. `statusOnReturn` is inferred from the output if absent. */
  async call<Result>(
    { name, input }: Pick<StepReport, "name" | "input">,
    tool: () => Result | Promise<Result>,
    statusOnReturn?: "ok",
  ): Promise<{ after: AfterStep } & ({ result: Result } | { error: unknown })> {
    const id = crypto.randomUUID().slice(0, 13);
    const call = { name, input: serialisable(input) };
    this.record({ type: "call", id, ...call });
    let result: Result;
    this.#running += 1;
    try {
      result = await (this.invariants ? this.invariants.run(name, call.input, tool) : tool());
    } catch (error) {
      const refused = error instanceof HardInvariantViolation;
      const output = refused ? refusalOf(error) : `Error: ${messageOf(error)}`;
      return { error, after: this.observe({ ...call, output, status: refused ? "refused" : "failed" }, id) };
    }
    return { result, after: this.observe({ ...call, output: serialisable(result), status: statusOnReturn }, id) };
  }

  /** Assesses a call that has already run. `begun` is its id, if the trace has its `call` line. */
  observe(report: StepReport, begun?: string): AfterStep {
    const step = toStep(++this.#steps, { said: this.#said, ...report });
    const { number, name, input, label, output, status, error } = step;
    this.#said = "";
    const call = begun === undefined ? { type: "tool", name, input } : { type: "result", id: begun };
    this.record({ ...call, output, status });
    this.#recent = [...this.#recent.slice(1 - STEPS_KEPT), { number, name, label, status, error }];

    if (begun !== undefined) this.#running -= 1;
    this.judged?.step(step);
    const assessment = this.#withOpinion(this.#monitor.assess(step));
    return { step, assessment, ...this.#heed("result", assessment) };
  }

  /** Adds the judge's answer, if one has come. It is recorded right after a step, where a replay will see it. */
  #withOpinion(assessment: Assessment): Assessment {
    // An opinion never takes back a stop.
    if (assessment.action === "escalate" || this.#running > 0) return assessment;
    const opinion = this.judged?.take(assessment.step);
    if (!opinion) return assessment;
    this.record(opinionNote(opinion));
    return this.#monitor.notice({ type: "opinion", stuck: opinion.stuck }) ?? assessment;
  }

  #ask(situation: Pick<Situation, "moment" | "latest" | "review">): Intervention {
    const { intervention, memory } = intervene(this.#policy, {
      ...situation,
      mode: "guard",
      can: MEANS,
      isTolerated: this.#isTolerated,
    });
    this.#policy = memory;
    return intervention;
  }

  #heed(moment: "prompt" | "result", latest: Assessment | undefined): Pick<AfterStep, "advice" | "handover"> {
    if (latest?.action === "gather") this.judged?.askIfDue();
    const { advice: texts, stop, log } = this.#ask({ moment, latest });
    if (stop) {
      if (latest?.incident)
        this.handover ??= handoverNote({ goal: this.#goal, incident: latest.incident, steps: this.#recent });
      return { advice: undefined, handover: this.handover };
    }
    if (texts.length === 0) return { advice: undefined, handover: undefined };
    this.record(...log.map((text) => ({ type: "note", kind: "intervention", text })));
    this.#advice = `${ADVICE_MARK} ${texts.join("\n\n")}`;
    return { advice: this.#advice, handover: undefined };
  }

  /** The agent has finished, and a review has this `objection` or none. Gives the words that send it back, if any. */
  sendBack(objection: string | undefined): string | undefined {
    const { sendBack } = this.#ask({ moment: "turn-end", review: () => objection });
    if (sendBack) this.record({ type: "note", kind: "intervention", text: "The review failed; sent the agent back." });
    return sendBack && `${ADVICE_MARK} ${sendBack}`;
  }

  /** The latest advice that the model has not been given. */
  takeAdvice(): string | undefined {
    const advice = this.#advice;
    this.#advice = undefined;
    return advice;
  }

  /** After an escalation, records once that the agent is stopped. Call it when the steps of a batch are all in. */
  recordHandover(): void {
    if (!this.handover || this.#handedOver) return;
    this.#handedOver = true;
    this.judged?.cancel();
    this.record(
      { type: "note", kind: "intervention", text: `Stopped the agent.\n\n${this.handover}` },
      { type: "note", kind: "waiting", text: "Stopped and handed to a person" },
    );
  }

  /** Records that the loop was cut off, in the words that `mayEndRun` reads as "out of turns". Returns those words. */
  recordStepLimit(maxSteps: number): string {
    const text = `Stopped at the limit of ${maxSteps} steps.`;
    this.record({ type: "note", kind: "intervention", text });
    return text;
  }

  record(...lines: Json[]): void {
    if (lines.some(({ type }) => type === "end")) this.judged?.cancel();
    const [session, time] = [this.session, Date.now()];
    this.#trace?.(
      session,
      lines.map((line) => ({ ...line, session, time })),
    );
  }

  save(): OverseerState {
    return {
      version: 2,
      session: this.session,
      monitor: this.#monitor.save(),
      goal: this.#goal,
      recent: this.#recent,
      policy: this.#policy,
    };
  }
}
