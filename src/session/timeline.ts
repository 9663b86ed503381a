import type { Call } from "../facts/assembler.ts";
import type { Step } from "../facts/facts.ts";
import { LANES } from "../facts/facts.ts";
import type { Happening } from "../facts/happenings.ts";
import { type Health, REASONS_KEPT } from "../monitor/assessment.ts";
import type { Assessment } from "../monitor/monitor.ts";
import { ACTIONS } from "../policy/pomdp.ts";
import { CAUSES, LIFECYCLE_STATES, POSTURES, TRIGGERS, VERDICTS } from "../posture/reading.ts";
import { lengthOf, together, type Undo } from "../trace/checkpoint.ts";
import { clip } from "../trace/clip.ts";
import { type NoteKind, STATUSES, type Status } from "../trace/events.ts";
import { type Columns, Table } from "../trace/table.ts";
import { NO_TEXT, type TextId, type TextStore } from "../trace/text-store.ts";
import type { Tokens } from "../trace/tokens.ts";

/** The cases in which a step's status misleads, with what the facts say. The column `surprise` counts them from 1. */
export const SURPRISES = [
  ["ok", "failed"],
  ["ok", "pending"],
  ["ok", "ran-nothing"],
  ["failed", "no-match"],
  ["failed", "pending"],
] as const;
export type Surprise = (typeof SURPRISES)[number][1];

/** One row per step; step `n` is row `n - 1`. Enumerations are stored as indices, and an unknown number as NaN. */
export const STEP_LAYOUT = {
  status: [Uint8Array, 1],
  surprise: [Uint8Array, 1],
  lane: [Uint8Array, 1],
  batch: [Uint32Array, 1],
  agent: [Uint32Array, 1],
  time: [Float64Array, 1],
  duration: [Float32Array, 1],
  tokens: [Float32Array, 1],
  cachedTokens: [Float32Array, 1],
  outputTokens: [Float32Array, 1],
  /** The size of the prompt that led to a step of the main agent, or 0. */
  context: [Float32Array, 1],
  wordsText: [Int32Array, 1],
  callText: [Int32Array, 1],
  resultText: [Int32Array, 1],
  score: [Float32Array, 1],
  reasonSignal: [Uint8Array, REASONS_KEPT],
  reasonWeight: [Float32Array, REASONS_KEPT],
  intensities: [Float32Array, 4],
  cusum: [Float32Array, 1],
  alarm: [Uint8Array, 1],
  changePoint: [Uint32Array, 1],
  degraded: [Float64Array, 1],
  broken: [Float64Array, 1],
  action: [Uint8Array, 1],
  risk: [Float64Array, 1],
  posture: [Uint8Array, 1],
  trigger: [Uint8Array, 1],
  cause: [Uint8Array, 1],
  verdict: [Uint8Array, 1],
  lifecycle: [Uint8Array, 1],
  threat: [Float32Array, 1],
  safety: [Float32Array, 1],
  laneScore: [Float32Array, 1],
  ruleState: [Uint32Array, 1],
} as const;
export type StepColumns = Columns<typeof STEP_LAYOUT>;

/** What stands between steps: a prompt, a reply, a compaction. */
export interface Note {
  kind: NoteKind | "prompt" | "reply";
  /** The step that it follows; 0 before the first. */
  after: number;
  agent: number;
  time: number | undefined;
  /** Clipped. The whole of a prompt or reply is in the text store under `textId`. */
  text: string;
  textId: TextId;
  status?: Status | undefined;
  data?: unknown;
  /** For a reply: what its agent has spent since its last step. The agent's next step counts these tokens too. */
  unspent?: Tokens | undefined;
}

/** Something between steps that the detector scored. */
export interface Moment extends Omit<Health, "incident" | "intensities"> {
  type: Happening["type"];
  /** The agent's latest step by then; 0 before its first. */
  after: number;
  agent: number;
}

const LABEL_LENGTH = 200;

/** Everything kept about one session's steps: numbers in columns, one short line of text each, the rest on demand. */
export class Timeline {
  readonly table = new Table(STEP_LAYOUT);
  /** Replaced on going back where text is kept, which tells a search that its steps may be others now. */
  names: string[] = [];
  readonly labels: string[] = [];
  readonly errors: (string | undefined)[] = [];
  readonly notes: Note[] = [];
  readonly moments: Moment[] = [];
  readonly texts: TextStore | undefined;
  /** How each revised step stood before. */
  readonly #revisions: [step: number, status: Status, resultText: TextId][] = [];
  readonly #knownNames = new Map<string, string>();

  constructor(texts: TextStore | undefined) {
    this.texts = texts;
  }

  addCall(call: Call, context: number): void {
    const row = this.table.append();
    const { columns } = this.table;
    columns.lane[row] = LANES.indexOf(call.facts.lane);
    columns.batch[row] = call.batch;
    columns.context[row] = context;
    columns.agent[row] = call.agent.index;
    columns.time[row] = call.event.time ?? Number.NaN;
    columns.wordsText[row] = call.wordsText;
    columns.callText[row] = call.callText;
    columns.resultText[row] = NO_TEXT;
    this.#setCost(row, undefined, undefined);
    const { name } = call.event;
    if (!this.#knownNames.has(name)) this.#knownNames.set(name, name);
    this.names.push(this.#knownNames.get(name)!);
    // Labels and errors are only needed where steps are shown, and there text is kept.
    if (!this.texts) return;
    this.labels.push(clip(call.facts.label, LABEL_LENGTH));
    this.errors.push(undefined);
  }

  complete(call: Call, { status, result, error }: Step, tokens: Tokens | undefined): void {
    this.#setResult(call.number, status, call.resultText);
    this.table.columns.surprise[call.number - 1] =
      SURPRISES.findIndex((pair) => pair[0] === status && pair[1] === result) + 1;
    if (this.texts && error) this.errors[call.number - 1] = clip(error, LABEL_LENGTH);
    this.#setCost(call.number - 1, call.result?.time, tokens);
  }

  addMoment(type: Moment["type"], agent: number, assessment: Assessment): void {
    const { step: after, score, reasons, cusum, alarm, changePoint, belief, action, risk } = assessment;
    this.moments.push({ type, after, agent, score, reasons, cusum, alarm, changePoint, belief, action, risk });
  }

  /** A finished step's status or output has become known. */
  revise(step: number, status: Status, resultText: TextId): void {
    const { columns } = this.table;
    this.#revisions.push([step, STATUSES[columns.status[step - 1]!]!, columns.resultText[step - 1]!]);
    this.#setResult(step, status, resultText === NO_TEXT ? columns.resultText[step - 1]! : resultText);
  }

  #setResult(step: number, status: Status, resultText: TextId): void {
    const { columns } = this.table;
    columns.status[step - 1] = STATUSES.indexOf(status);
    columns.resultText[step - 1] = resultText;
  }

  /** A pending step is given an earlier step's assessment, but not that step's alarm or posture change. */
  setAssessment(step: number, assessment: Assessment): void {
    const { columns } = this.table;
    const row = step - 1;
    const isOwn = assessment.step === step;
    columns.score[row] = assessment.score;
    for (let at = 0; at < REASONS_KEPT; at++) {
      columns.reasonSignal[row * REASONS_KEPT + at] = assessment.reasons[at]?.signal ?? 0;
      columns.reasonWeight[row * REASONS_KEPT + at] = assessment.reasons[at]?.weight ?? 0;
    }
    for (let type = 0; type < 4; type++) columns.intensities[row * 4 + type] = assessment.intensities[type]!;
    columns.cusum[row] = assessment.cusum;
    columns.alarm[row] = assessment.alarm && isOwn ? 1 : 0;
    columns.changePoint[row] = assessment.changePoint;
    columns.degraded[row] = assessment.belief[1];
    columns.broken[row] = assessment.belief[2];
    columns.action[row] = ACTIONS.indexOf(assessment.action);
    columns.risk[row] = assessment.risk;
    columns.ruleState[row] = assessment.ruleState;
    const reading = assessment.posture;
    columns.posture[row] = POSTURES.indexOf(reading.posture);
    columns.trigger[row] = isOwn ? TRIGGERS.indexOf(reading.trigger) : 0;
    columns.cause[row] = isOwn ? CAUSES.indexOf(reading.cause) : 0;
    columns.verdict[row] = isOwn ? VERDICTS.indexOf(reading.verdict) : 0;
    columns.lifecycle[row] = LIFECYCLE_STATES.indexOf(reading.lifecycle);
    columns.threat[row] = reading.threat;
    columns.safety[row] = reading.safety;
    columns.laneScore[row] = reading.laneScore;
  }

  /**
   * `pending` are the steps that have no result yet; finished ones change only through `revise`. After an error, a
   * reply can still be put before its note.
   */
  checkpoint(pending: readonly number[], afterError: boolean): Undo {
    const [steps, revisions] = [this.names.length, this.#revisions.length];
    const settled = afterError ? this.notes.findLastIndex(({ kind }) => kind === "error") : this.notes.length;
    const lastNotes = this.notes.slice(settled);
    const rows = pending.map((step) => step - 1);
    return together(
      () => {
        for (const revision of this.#revisions.splice(revisions).reverse()) this.#setResult(...revision);
        this.notes.splice(settled, Infinity, ...lastNotes);
        if (this.texts) this.names = this.names.slice(0, steps);
        else this.names.length = steps;
        for (const row of this.texts ? rows : []) this.errors[row] = undefined;
      },
      this.table.checkpoint(rows),
      this.texts?.checkpoint(),
      ...[this.labels, this.errors, this.moments].map(lengthOf),
    );
  }

  #setCost(row: number, endTime: number | undefined, tokens: Tokens | undefined): void {
    const { columns } = this.table;
    columns.duration[row] = (endTime ?? Number.NaN) - columns.time[row]!;
    columns.tokens[row] = tokens?.total ?? Number.NaN;
    columns.cachedTokens[row] = tokens?.cached ?? Number.NaN;
    columns.outputTokens[row] = tokens?.output ?? Number.NaN;
  }
}
