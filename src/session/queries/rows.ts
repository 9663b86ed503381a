import { LANES, type Lane } from "../../facts/facts.ts";
import { ACTIONS, type Action } from "../../policy/pomdp.ts";
import { STATUSES, type Status } from "../../trace/events.ts";
import { countLeading } from "../bisect.ts";
import type { Session } from "../session.ts";
import { type Note, SURPRISES, type Surprise } from "../timeline.ts";
import type { Matches } from "./search.ts";
import { known } from "./text.ts";

export interface StepRow {
  type: "step";
  step: number;
  agent: number;
  name: string;
  label: string;
  lane: Lane;
  status: Status;
  /** What really happened, where the status misleads: a pipe hid a failure, or a search only found nothing. */
  surprise: Surprise | undefined;
  error: string | undefined;
  /** Recent earlier steps of this agent that had the same error. */
  sameErrorAs: number[];
  duration: number | undefined;
  action: Action;
  /** The CUSUM crossed its threshold here. It may stay above for many steps. */
  alarm: boolean;
  /** Index of the incident that this step lies in. */
  incident: number | undefined;
}

/** `note` indexes the session's notes. */
export type NoteRow = { type: "note"; note: number } & Omit<Note, "textId">;
export type Row = StepRow | NoteRow;

/** Every stated condition must hold. With any but `agent`, notes are left out unless they hold the text. */
export interface RowFilter {
  /** Looked for, ignoring case, in a step's tool, input, output and words, and in whole prompts and replies. */
  text?: string | undefined;
  statuses?: Status[] | undefined;
  lanes?: Lane[] | undefined;
  inIncident?: boolean | undefined;
  agent?: number | undefined;
}

/** The rows that pass a filter: a step as its number, note `i` as `-1 - i`. */
export type RowIndex = Int32Array;

/** How far back a row looks for steps with the same error, and how many it names. */
const SAME_ERROR_REACH = 30;
const SAME_ERROR_NAMED = 3;

export const startsTurn = ({ kind, agent }: Note): boolean => kind === "prompt" && agent === 0;

/** `found` marks what holds the filter's text. */
export function indexRows(session: Session, filter: RowFilter, found?: Matches): RowIndex {
  const { columns, notes, steps } = session;
  const statuses = filter.statuses?.map((status) => STATUSES.indexOf(status));
  const lanes = filter.lanes?.map((lane) => LANES.indexOf(lane));
  const inIncident = filter.inIncident ? markIncidents(session) : undefined;
  const ofAgent = (agent: number): boolean => filter.agent === undefined || agent === filter.agent;
  const index = new Int32Array(steps + notes.length);
  let length = 0;
  let next = 0;
  for (let row = 0; row <= steps; row++) {
    for (let note = notes[next]; note && note.after <= row; note = notes[++next]) {
      // A task note without text only carries data for the task graph.
      const silent = note.kind === "task" && note.text === "";
      const wanted = !silent && !statuses && !lanes && !inIncident && ofAgent(note.agent);
      if (wanted && found?.notes[next] !== 0) index[length++] = -1 - next;
    }
    if (row === steps || !ofAgent(columns.agent[row]!) || found?.steps[row] === 0 || inIncident?.[row] === 0) continue;
    if (statuses?.includes(columns.status[row]!) === false || lanes?.includes(columns.lane[row]!) === false) continue;
    index[length++] = row + 1;
  }
  return index.subarray(0, length);
}

function markIncidents({ incidents, columns, steps }: Session): Uint8Array {
  const marks = new Uint8Array(steps);
  for (const { from, to, agent } of incidents) {
    for (let row = from - 1; row < to; row++) if (columns.agent[row] === agent) marks[row] = 1;
  }
  return marks;
}

/** Where a step stands in an index or, if it is filtered out, the row after it. */
export function positionOf(session: Session, index: RowIndex, step: number): number {
  const stepOf = (entry: number): number => (entry > 0 ? entry : session.notes[-1 - entry]!.after);
  return countLeading(index.length, (at) => stepOf(index[at]!) < step);
}

export function rowsAt(session: Session, index: RowIndex, start: number, count: number): Row[] {
  return Array.from(index.subarray(start, start + count), (entry) => {
    if (entry > 0) return stepRow(session, entry);
    const { textId, ...note } = session.notes[-1 - entry]!;
    return { type: "note", note: -1 - entry, ...note };
  });
}

export function stepRow(session: Session, step: number): StepRow {
  const { columns, errors } = session;
  const row = step - 1;
  const agent = columns.agent[row]!;
  const error = errors[row];
  const status = STATUSES[columns.status[row]!]!;
  const surprise = SURPRISES[columns.surprise[row]! - 1];
  const sameErrorAs: number[] = [];
  for (let earlier = Math.max(0, row - SAME_ERROR_REACH); error && earlier < row; earlier++) {
    if (errors[earlier] === error && columns.agent[earlier] === agent) sameErrorAs.push(earlier + 1);
  }
  const incident = session.incidents.findLastIndex((it) => it.agent === agent && it.from <= step && step <= it.to);
  return {
    type: "step",
    step,
    agent,
    name: session.names[row]!,
    label: session.labels[row]!,
    lane: LANES[columns.lane[row]!]!,
    status,
    // A status that was revised later replaces what the facts said.
    surprise: surprise?.[0] === status ? surprise[1] : undefined,
    error,
    sameErrorAs: sameErrorAs.slice(-SAME_ERROR_NAMED),
    duration: known(columns.duration[row]),
    action: ACTIONS[columns.action[row]!]!,
    alarm: columns.alarm[row] === 1 && !(columns.alarm[row - 1] === 1 && columns.agent[row - 1] === agent),
    incident: incident < 0 ? undefined : incident,
  };
}
