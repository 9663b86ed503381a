import type { Call, StepAssembler } from "../facts/assembler.ts";
import type { Assessment } from "../monitor/monitor.ts";
import { clip } from "../trace/clip.ts";
import type { InfoEvent, Status, TraceEvent } from "../trace/events.ts";
import type { Fingerprint } from "../trace/fingerprint.ts";
import type { Trial } from "../trace/outcome.ts";
import type { TraceFile } from "../trace/trace-file.ts";
import { AwaitedCalls } from "./awaited-calls.ts";
import { type Crew, spokenBy } from "./crew.ts";
import { endingOf } from "./ending.ts";
import { ModelTally } from "./model-tally.ts";
import { RunState } from "./run-state.ts";
import type { SessionSummary } from "./session.ts";
import { Sparkline } from "./sparkline.ts";
import { TITLE_LENGTH } from "./title.ts";
import { UsageLog } from "./usage.ts";

/** What a summary draws on besides the overview. */
interface Subject {
  id: string;
  file: TraceFile;
  fingerprint: Fingerprint;
  assembler: StepAssembler;
  crew: Crew;
}

/** The running totals of one session in one file, and its summary. The fields are public, so `remember` can keep them. */
export class Overview {
  readonly info: Pick<InfoEvent, "title" | "cwd" | "service" | "cost" | "parent" | keyof Trial> = {};
  readonly statuses: Record<Status, number> = { pending: 0, ok: 0, failed: 0, refused: 0, unknown: 0 };
  readonly models = new ModelTally();
  readonly usage = new UsageLog();
  readonly awaited = new AwaitedCalls();
  readonly run = new RunState();
  readonly sparkline = new Sparkline();
  startedAt: number | undefined;
  updatedAt: number | undefined;
  current: SessionSummary["current"];
  escalated = false;

  /** Takes an event before it becomes part of a step. */
  take(event: TraceEvent): void {
    const { time } = event;
    if (time !== undefined) {
      this.startedAt = Math.min(this.startedAt ?? time, time);
      this.updatedAt = Math.max(this.updatedAt ?? time, time);
    }
    if (event.agent !== undefined) return;
    if (event.type === "info") this.#learn(event);
    else this.models.count(event.type);
  }

  called(call: Call): void {
    const { name, time } = call.event;
    this.statuses.pending += 1;
    if (call.agent.index === 0) this.awaited.called(call);
    this.current = { step: call.number, name, label: call.facts.label, status: "pending", time };
  }

  completed({ number, result, verdict }: Call, status: Status, assessment: Assessment): void {
    this.#recount(number, "pending", status);
    if (result || verdict) this.awaited.answered(number);
    this.sparkline.add(1 - assessment.belief[0]);
    this.assessed(assessment);
    this.run.stepCompleted();
  }

  assessed({ action }: Assessment): void {
    this.escalated ||= action === "escalate";
  }

  revised(step: number, before: Status, after: Status): void {
    this.#recount(step, before, after);
    this.awaited.answered(step);
  }

  summary({ id, file, fingerprint, assembler, crew }: Subject): SessionSummary {
    const { info, run } = this;
    const { agents } = assembler;
    const { main } = crew;
    const { action, belief, risk, incidents, review } = crew.standing(agents);
    const { name } = file.source;
    return {
      id,
      key: name === id ? name : `${name}#${id}`,
      parent: info.parent,
      file: name,
      format: file.format?.id ?? "",
      title: info.title ?? main.title,
      cwd: info.cwd,
      service: info.service,
      model: this.models.leader,
      task: info.task,
      passed: info.passed,
      agentVersion: info.agentVersion,
      fingerprint,
      unanswered: this.awaited.count(agents[0]!),
      interrupted: run.interrupted,
      steps: assembler.steps,
      statuses: { ...this.statuses },
      tokens: assembler.tokens,
      cost: info.cost,
      pushback: main.monitor.pushback,
      context: this.usage.context,
      startedAt: this.startedAt,
      updatedAt: this.updatedAt,
      turn: run.turn,
      waitingFor: run.turn === "waiting" ? run.waitedFor : undefined,
      aborted: run.aborted,
      ending: endingOf(run.aborted, run.error, main.reviewer.surrender(spokenBy(agents[0]!))),
      review,
      current: this.current && { ...this.current },
      action,
      belief,
      risk,
      escalated: this.escalated,
      sparkline: this.sparkline.values(),
      incidents,
      warnings: file.warnings,
    };
  }

  #learn(event: InfoEvent): void {
    const { info } = this;
    if (event.title !== undefined) info.title = clip(event.title, TITLE_LENGTH);
    info.cwd = event.cwd ?? info.cwd;
    info.service = event.service ?? info.service;
    if (event.model) this.models.use(event.model);
    info.cost = event.cost ?? info.cost;
    info.parent = event.parent ?? info.parent;
    info.task = event.task ?? info.task;
    info.passed = event.passed ?? info.passed;
    info.agentVersion = event.agentVersion ?? info.agentVersion;
  }

  #recount(step: number, before: Status, after: Status): void {
    this.statuses[before] -= 1;
    this.statuses[after] += 1;
    if (this.current?.step === step) this.current.status = after;
  }
}
