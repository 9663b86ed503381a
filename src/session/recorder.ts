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
import type { ByteRange } from "../trace/records.ts";
import type { Launch } from "../trace/source.ts";
import { NO_TEXT, type TextId, TextStore } from "../trace/text-store.ts";
import type { Tokens } from "../trace/tokens.ts";
import type { TraceFile } from "../trace/trace-file.ts";
import { Crew, spokenBy } from "./crew.ts";
import type { EntryCollector } from "./digest-entries.ts";
import { type Judging, OpinionDesk } from "./opinion-desk.ts";
import { Overview } from "./overview.ts";
import type { SessionPart } from "./part.ts";
import { RuleLogger } from "./rule-log.ts";
import type { Agent, Session, SessionCosts, SessionSteps, SessionSummary } from "./session.ts";
import type { Setback } from "./setbacks/setback.ts";
import { SetbackLog } from "./setbacks/setback-log.ts";
import { type Note, Timeline } from "./timeline.ts";
import { TITLE_LENGTH, titleFrom } from "./title.ts";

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
  readonly #overview = new Overview();
  readonly #setbacks: SetbackLog | undefined;
  readonly #fingerprinter: Fingerprinter;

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
    return this.#overview.info.parent;
  }

  get cwd(): string | undefined {
    return this.#overview.info.cwd;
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
    this.#overview.take(event);
    this.entries?.take(event, this.#assembler.steps);
    if (event.agent !== undefined) this.#crew.of(this.#assembler.agent(event.agent)).touch();
    if (event.type === "info") this.#learn(event);
    this.#assembler.take(event, span);
    this.#fingerprinter.take(event);
    if (event.agent === undefined) this.#overview.run.take(event);
    else if (event.type === "turn-end") this.#crew.of(this.#assembler.agent(event.agent)).returned = true;
  }

  prompted(agent: AgentState, text: string, textId: TextId, time: number | undefined): void {
    const watched = this.#crew.of(agent);
    watched.reviewer.prompt(text);
    this.#setbacks?.prompted(agent.index, time);
    if (agent.index === 0) this.#overview.awaited.forget();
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
    this.#overview.run.noted(note, agent.index === 0);
    if (kind === "compaction" && agent.index === 0) this.#overview.usage.compacted();
    if (agent.index > 0) this.#crew.of(agent).present = true;
    const after = this.#assembler.steps;
    this.#addNote({ kind, after, agent: agent.index, time, text, textId: NO_TEXT, status, data });
  }

  happened(agent: AgentState, happening: Happening): void {
    const watched = this.#crew.of(agent);
    const assessment = watched.monitor.notice(happening);
    if (!assessment) return;
    watched.latest = assessment;
    this.#overview.assessed(assessment);
    this.#timeline?.addMoment(happening.type, agent.index, assessment);
  }

  used(agent: AgentState, event: UsageEvent, gained: Tokens): void {
    this.#overview.usage.add(agent.index, event, gained, this.#file.format?.sumsUsage === true);
  }

  called(call: Call): void {
    this.#overview.called(call);
    this.#resume(call.agent);
    this.#times?.push(Math.max(this.#times.at(-1) ?? 0, call.event.time ?? 0));
    this.#timeline?.addCall(call, call.agent.index === 0 ? (this.#overview.usage.context?.used ?? 0) : 0);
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
    this.#overview.completed(call, step.status, assessment);
    this.#crew.stepCompleted(step.number);
    this.#timeline?.complete(call, step, tokens);
    this.#timeline?.setAssessment(step.number, assessment);
    this.entries?.completed(step);
    this.#setbacks?.add(step, call.agent.index, call.result?.time ?? call.event.time, this.#overview.info.cwd);
    this.#ruleLogger?.add(step, call.agent.index);
    this.#options.onStep?.(step, assessment, this, call.agent.id);
    // An export puts a note after the latest call, so that is where an opinion must fall. It never takes back a stop.
    const mayTake = step.number === this.#assembler.steps && assessment.action !== "escalate";
    const opinion = this.opinions?.after(call, step, mayTake, this.format);
    if (opinion) this.#assembler.take(opinion);
  }

  revised(step: number, before: Status, after: Status, resultText: TextId): void {
    this.#overview.revised(step, before, after);
    this.#timeline?.revise(step, after, resultText);
    this.entries?.revised(step, after);
  }

  /** Every field that an event can change belongs here. */
  checkpoint(): Undo {
    const pending = this.#assembler.agents.flatMap(({ open }) => [...open].map(({ number }) => number));
    return together(
      remember([this.#assembler, this.entries, this.#overview, this.#crew, this.#fingerprinter, this.#setbacks]),
      this.opinions?.checkpoint(),
      this.#timeline?.checkpoint(pending, this.#overview.run.error !== undefined),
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
    const { fingerprint } = this.#fingerprinter;
    return this.#overview.summary({
      id: this.id,
      file: this.#file,
      fingerprint,
      assembler: this.#assembler,
      crew: this.#crew,
    });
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
    return { usage: this.#overview.usage.rows(this.#overview.models.leader), setbacks: this.#setbacks?.setbacks ?? [] };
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
    const agent = this.#assembler.agent(event.agent);
    if (event.model) this.#overview.usage.switchModel(agent.index, event.model);
    if (event.agent === undefined) {
      if (event.forked) this.#crew.main.reviewer.forked();
      return;
    }
    if (event.title !== undefined) this.#crew.of(agent).title = clip(event.title, TITLE_LENGTH);
    if (event.launchedBy !== undefined) this.#crew.launched(agent, this.#assembler.numberOf(event.launchedBy));
  }

  #resume(agent: AgentState): void {
    const watched = this.#crew.of(agent);
    watched.returned = false;
    watched.present = true;
    if (agent.index === 0) this.#overview.run.resume();
  }

  #addNote(note: Note): void {
    if (this.#timeline) this.#insert(this.#timeline.notes, clipped(note));
  }

  /** A reply is known as such only when its turn ends, which can be after the error that ended it. */
  #insert(notes: Note[], note: Note): void {
    const cutShort = note.kind === "reply" && note.agent === 0 && this.#overview.run.error !== undefined;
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
