import { type AgentState, type Call, StepAssembler, type StepListener } from "../facts/assembler.ts";
import type { Step } from "../facts/facts.ts";
import type { Happening } from "../facts/happenings.ts";
import type { Assessment } from "../monitor/monitor.ts";
import type { Settings } from "../monitor/settings.ts";
import type { Issue } from "../review/critique.ts";
import { lengthOf, remember, together, type Undo } from "../trace/checkpoint.ts";
import { clip } from "../trace/clip.ts";
import type { InfoEvent, NoteEvent, Status, TraceEvent, UsageEvent } from "../trace/events.ts";
import { Fingerprinter } from "../trace/fingerprint.ts";
import type { Trial } from "../trace/outcome.ts";
import type { ByteRange } from "../trace/records.ts";
import type { Launch } from "../trace/source.ts";
import { NO_TEXT, type TextId, TextStore } from "../trace/text-store.ts";
import type { Tokens } from "../trace/tokens.ts";
import type { TraceFile } from "../trace/trace-file.ts";
import { AwaitedCalls } from "./awaited-calls.ts";
import { Crew, spokenBy } from "./crew.ts";
import type { EntryCollector } from "./digest-entries.ts";
import { endingOf } from "./ending.ts";
import { ModelTally } from "./model-tally.ts";
import { type Judging, OpinionDesk } from "./opinion-desk.ts";
import type { SessionPart } from "./part.ts";
import { RuleLogger } from "./rule-log.ts";
import { RunState } from "./run-state.ts";
import type { Agent, Session, SessionCosts, SessionSteps, SessionSummary } from "./session.ts";
import type { Setback } from "./setbacks/setback.ts";
import { SetbackLog } from "./setbacks/setback-log.ts";
import { Sparkline } from "./sparkline.ts";
import { type Note, Timeline } from "./timeline.ts";
import { TITLE_LENGTH, titleFrom } from "./title.ts";
import { UsageLog } from "./usage.ts";

export interface RecorderOptions {
  settings?: Settings | undefined;
  /**
   * How much stays in memory. `summary` is flat, `order` adds what joining files needs (a number for each step, and
   * the rules' log), `steps` adds the columns, and `text` can also show each step.
   */
  keep: "summary" | "order" | "steps" | "text";
  /** Makes what gathers a session's entries for the store. */
  digest?: (() => EntryCollector) | undefined;
  /** Lets a live session take second opinions. */
  judging?: Judging | undefined;
  /** Sub-agents known from other files, by the id of the call that started each. */
  launches?: ReadonlyMap<string, Launch> | undefined;
  /** Told of each step as it is assessed. `agent` is undefined for the main agent. */
  onStep?: ((step: Step, assessment: Assessment, session: Recorder, agent: string | undefined) => void) | undefined;
}

const NOTE_LENGTH = 1000;

/** Follows one session of one file: runs a Monitor for each of its agents and keeps what they find. */
export class Recorder implements StepListener {
  readonly id: string;
  /** Rises with every event. */
  version = 0;
  readonly entries: EntryCollector | undefined;
  readonly opinions: OpinionDesk | undefined;
  readonly #file: TraceFile;
  readonly #options: RecorderOptions;
  readonly #timeline: Timeline | undefined;
  readonly #times: number[] | undefined;
  readonly #ruleLogger: RuleLogger | undefined;
  readonly #assembler: StepAssembler;
  readonly #crew: Crew;
  readonly #sparkline = new Sparkline();
  readonly #statuses: Record<Status, number> = { pending: 0, ok: 0, failed: 0, refused: 0, unknown: 0 };
  readonly #info: Pick<InfoEvent, "title" | "cwd" | "service" | "cost" | "parent" | keyof Trial> = {};
  readonly #models = new ModelTally();
  readonly #usage = new UsageLog();
  readonly #setbacks: SetbackLog | undefined;
  readonly #fingerprinter: Fingerprinter;
  readonly #awaited = new AwaitedCalls();
  readonly #run = new RunState();
  #startedAt: number | undefined;
  #updatedAt: number | undefined;
  #current: SessionSummary["current"];
  #escalated = false;

  /** `desk` is that of the Recorder which this one replaces. */
  constructor(id: string, file: TraceFile, options: RecorderOptions, desk?: OpinionDesk) {
    this.id = id;
    this.entries = options.digest?.();
    const kept = file.source.opinions?.(id) ?? [];
    const needsDesk = kept.length > 0 || options.judging;
    this.opinions = desk?.rewind() ?? (needsDesk ? new OpinionDesk(id, kept, options.judging) : undefined);
    this.#file = file;
    this.#options = options;
    this.#fingerprinter = new Fingerprinter(id, file.source.name);
    const texts = options.keep === "text" ? new TextStore(file.lines, file.format) : undefined;
    this.#timeline = texts || options.keep === "steps" ? new Timeline(texts) : undefined;
    this.#times = options.keep === "summary" ? undefined : [];
    const rules = options.settings?.rules;
    this.#ruleLogger = rules && this.#times && new RuleLogger(rules);
    this.#setbacks = texts || options.digest ? new SetbackLog() : undefined;
    this.#crew = new Crew(options.settings, texts !== undefined);
    this.#assembler = new StepAssembler(this, texts);
  }

  get format(): string | undefined {
    return this.#file.format?.id;
  }

  get parent(): string | undefined {
    return this.#info.parent;
  }

  get cwd(): string | undefined {
    return this.#info.cwd;
  }

  /** What the review finds in the main agent's present turn, its last words included. */
  turnIssues(): Issue[] {
    const [main] = this.#assembler.agents;
    return this.#crew.of(main!).reviewer.current(spokenBy(main!)).issues;
  }

  /** The latest assessment of the main agent, or of a sub-agent by its id. */
  latest(agent?: string): Assessment | undefined {
    return this.#crew.of(this.#assembler.agent(agent)).latest;
  }

  /** The setback that an agent's latest step began, if it began one. */
  freshSetback(agent?: string): Setback | undefined {
    return this.#setbacks?.fresh(this.#assembler.agent(agent).index);
  }

  take(event: TraceEvent, span?: ByteRange): void {
    this.version += 1;
    if (event.time !== undefined) {
      this.#startedAt = Math.min(this.#startedAt ?? event.time, event.time);
      this.#updatedAt = Math.max(this.#updatedAt ?? event.time, event.time);
    }
    this.entries?.take(event, this.#assembler.steps);
    if (event.agent !== undefined) this.#crew.of(this.#assembler.agent(event.agent)).touch();
    if (event.type === "info") this.#learn(event);
    else if (event.agent === undefined) this.#models.count(event.type);
    this.#assembler.take(event, span);
    this.#fingerprinter.take(event);
    if (event.agent === undefined) this.#run.take(event);
    else if (event.type === "turn-end") this.#crew.of(this.#assembler.agent(event.agent)).returned = true;
  }

  prompted(agent: AgentState, text: string, textId: TextId, time: number | undefined): void {
    const watched = this.#crew.of(agent);
    watched.reviewer.prompt(text);
    this.#setbacks?.prompted(agent.index, time);
    if (agent.index === 0) this.#awaited.forget();
    this.opinions?.consultation(agent.id)?.prompt(text);
    watched.title ??= titleFrom(text);
    this.#resume(agent);
    const after = this.#assembler.steps;
    this.#addNote({ kind: "prompt", after, agent: agent.index, time, text, textId });
  }

  replied(agent: AgentState): void {
    this.#crew.of(agent).present = true;
    this.#addNote(replyOf(agent));
    this.opinions?.consultation(agent.id)?.reply(spokenBy(agent));
    this.#crew.of(agent).reviewer.reply(spokenBy(agent));
  }

  noted(agent: AgentState, note: NoteEvent): void {
    const { kind, text, time, status, data } = note;
    this.#run.noted(note, agent.index === 0);
    if (kind === "compaction" && agent.index === 0) this.#usage.compacted();
    if (agent.index > 0) this.#crew.of(agent).present = true;
    const after = this.#assembler.steps;
    this.#addNote({ kind, after, agent: agent.index, time, text, textId: NO_TEXT, status, data });
  }

  happened(agent: AgentState, happening: Happening): void {
    const watched = this.#crew.of(agent);
    const assessment = watched.monitor.notice(happening);
    if (!assessment) return;
    watched.latest = assessment;
    this.#escalated ||= assessment.action === "escalate";
    this.#timeline?.addMoment(happening.type, agent.index, assessment);
  }

  used(agent: AgentState, event: UsageEvent, gained: Tokens): void {
    this.#usage.add(agent.index, event, gained, this.#file.format?.sumsUsage === true);
  }

  called(call: Call): void {
    const { name, time } = call.event;
    this.#statuses.pending += 1;
    if (call.agent.index === 0) this.#awaited.called(call);
    this.#current = { step: call.number, name, label: call.facts.label, status: "pending", time };
    this.#resume(call.agent);
    this.#times?.push(Math.max(this.#times.at(-1) ?? 0, time ?? 0));
    this.#timeline?.addCall(call, call.agent.index === 0 ? (this.#usage.context?.used ?? 0) : 0);
    this.entries?.called(call.number, call.event, call.facts);
    const launch = this.#options.launches?.get(call.event.id);
    if (launch) this.#learn({ type: "info", agent: launch.agent, title: launch.title, launchedBy: launch.call });
  }

  completed(call: Call, step: Step, tokens: Tokens | undefined): void {
    const watched = this.#crew.of(call.agent);
    watched.touch();
    const assessment = watched.monitor.assess(step);
    watched.latest = assessment;
    watched.reviewer.step(step);
    this.#recount(step.number, "pending", step.status);
    if (call.result || call.verdict) this.#awaited.answered(step.number);
    this.#sparkline.add(1 - assessment.belief[0]);
    this.#escalated ||= assessment.action === "escalate";
    this.#run.stepCompleted();
    this.#crew.stepCompleted(step.number);
    this.#timeline?.complete(call, step, tokens);
    this.#timeline?.setAssessment(step.number, assessment);
    this.entries?.completed(step);
    this.#setbacks?.add(step, call.agent.index, call.result?.time ?? call.event.time, this.#info.cwd);
    this.#ruleLogger?.add(step, call.agent.index);
    this.#options.onStep?.(step, assessment, this, call.agent.id);
    // An export puts a note after the latest call, so that is where an opinion must fall. It never takes back a stop.
    const mayTake = step.number === this.#assembler.steps && assessment.action !== "escalate";
    const opinion = this.opinions?.after(call, step, mayTake, this.format);
    if (opinion) this.#assembler.take(opinion);
  }

  revised(step: number, before: Status, after: Status, resultText: TextId): void {
    this.#recount(step, before, after);
    this.#timeline?.revise(step, after, resultText);
    this.#awaited.answered(step);
    this.entries?.revised(step, after);
  }

  /** Every field that an event can change belongs here. */
  checkpoint(): Undo {
    const pending = this.#assembler.agents.flatMap(({ open }) => [...open].map(({ number }) => number));
    return together(
      remember([this.#assembler, this.entries, this.#sparkline, this.#models, this.#statuses, this.#info, this.#run]),
      remember(
        [this.#startedAt, this.#updatedAt, this.#current, this.#escalated],
        (was) => ([this.#startedAt, this.#updatedAt, this.#current, this.#escalated] = was),
      ),
      remember([this.#crew, this.#fingerprinter, this.#awaited, this.#usage, this.#setbacks]),
      this.opinions?.checkpoint(),
      this.#timeline?.checkpoint(pending, this.#run.error !== undefined),
      ...[this.#times, this.#ruleLogger?.log.entries].map(lengthOf),
      () => {
        this.version += 1;
      },
    );
  }

  shareRules(): void {
    this.#crew.shareRules();
  }

  summary(): SessionSummary {
    const { agents } = this.#assembler;
    const { main } = this.#crew;
    const { action, belief, risk, incidents, review } = this.#crew.standing(agents);
    const file = this.#file.source.name;
    return {
      id: this.id,
      key: file === this.id ? file : `${file}#${this.id}`,
      parent: this.#info.parent,
      file,
      format: this.#file.format?.id ?? "",
      title: this.#info.title ?? main.title,
      cwd: this.#info.cwd,
      service: this.#info.service,
      model: this.#models.leader,
      task: this.#info.task,
      passed: this.#info.passed,
      agentVersion: this.#info.agentVersion,
      fingerprint: this.#fingerprinter.fingerprint,
      unanswered: this.#awaited.count(agents[0]!),
      interrupted: this.#run.interrupted,
      steps: this.#assembler.steps,
      statuses: { ...this.#statuses },
      tokens: this.#assembler.tokens,
      cost: this.#info.cost,
      pushback: main.monitor.pushback,
      context: this.#usage.context,
      startedAt: this.#startedAt,
      updatedAt: this.#updatedAt,
      turn: this.#run.turn,
      waitingFor: this.#run.turn === "waiting" ? this.#run.waitedFor : undefined,
      aborted: this.#run.aborted,
      ending: endingOf(this.#run.aborted, this.#run.error, main.reviewer.surrender(spokenBy(agents[0]!))),
      review,
      current: this.#current && { ...this.#current },
      action,
      belief,
      risk,
      escalated: this.#escalated,
      sparkline: this.#sparkline.values(),
      incidents,
      warnings: this.#file.warnings,
    };
  }

  /** What `joinParts` needs of this file. */
  part(): SessionPart {
    if (!this.#times) throw new Error("This analysis keeps only summaries");
    return {
      summary: this.summary(),
      ...this.costs(),
      agents: this.#agents(),
      times: this.#times,
      ruleLog: this.#ruleLogger?.log,
    };
  }

  /** The session as this file alone tells it, with its steps. */
  session(): Session {
    return { ...this.summary(), ...this.steps(), ...this.costs(), agents: this.#agents() };
  }

  costs(): SessionCosts {
    return { usage: this.#usage.rows(this.#models.leader), setbacks: this.#setbacks?.setbacks ?? [] };
  }

  steps(): SessionSteps {
    const timeline = this.#timeline;
    if (!timeline) throw new Error("This analysis keeps only summaries");
    const { agents } = this.#assembler;
    for (const agent of agents) {
      // A call that has no result yet shows the agent's latest assessment.
      const { latest } = this.#crew.of(agent);
      if (latest) for (const call of agent.open) timeline.setAssessment(call.number, latest);
    }
    const notes = [...timeline.notes];
    for (const agent of agents) if (agent.words) this.#insert(notes, clipped(replyOf(agent)));
    return {
      turns: this.#crew.turns(agents),
      columns: timeline.table.columns,
      names: timeline.names,
      labels: timeline.labels,
      errors: timeline.errors,
      moments: timeline.moments,
      notes: notes.sort((a, b) => a.after - b.after),
    };
  }

  #agents(): Agent[] {
    const texts = this.#timeline?.texts;
    return this.#assembler.agents.map((agent) => {
      const { title, launchedAt, present } = this.#crew.of(agent);
      return { id: agent.id, title, launchedAt, present: present || agent.words !== undefined, texts };
    });
  }

  #learn(event: InfoEvent): void {
    const title = event.title === undefined ? undefined : clip(event.title, TITLE_LENGTH);
    if (event.model) this.#usage.switchModel(this.#assembler.agent(event.agent).index, event.model);
    if (event.agent === undefined) {
      const info = this.#info;
      if (event.forked) this.#crew.main.reviewer.forked();
      info.title = title ?? info.title;
      info.cwd = event.cwd ?? info.cwd;
      info.service = event.service ?? info.service;
      if (event.model) this.#models.use(event.model);
      info.cost = event.cost ?? info.cost;
      info.parent = event.parent ?? info.parent;
      info.task = event.task ?? info.task;
      info.passed = event.passed ?? info.passed;
      info.agentVersion = event.agentVersion ?? info.agentVersion;
      return;
    }
    const agent = this.#assembler.agent(event.agent);
    if (title !== undefined) this.#crew.of(agent).title = title;
    if (event.launchedBy !== undefined) this.#crew.launched(agent, this.#assembler.numberOf(event.launchedBy));
  }

  #resume(agent: AgentState): void {
    const watched = this.#crew.of(agent);
    watched.returned = false;
    watched.present = true;
    if (agent.index === 0) this.#run.resume();
  }

  #recount(step: number, before: Status, after: Status): void {
    this.#statuses[before] -= 1;
    this.#statuses[after] += 1;
    if (this.#current?.step === step) this.#current.status = after;
  }

  #addNote(note: Note): void {
    if (this.#timeline) this.#insert(this.#timeline.notes, clipped(note));
  }

  /** A reply is known as such only when its turn ends, which can be after the error that ended it. */
  #insert(notes: Note[], note: Note): void {
    const cutShort = note.kind === "reply" && note.agent === 0 && this.#run.error !== undefined;
    notes.splice(
      cutShort ? notes.findLastIndex(({ kind }) => kind === "error" || kind === "intervention") : notes.length,
      0,
      note,
    );
  }
}

function replyOf({ index, words, unspent }: AgentState): Note {
  const { text, id, time, after } = words!;
  return { kind: "reply", after, agent: index, time, text, textId: id, unspent };
}

function clipped(note: Note): Note {
  return { ...note, text: clip(note.text, NOTE_LENGTH) };
}
