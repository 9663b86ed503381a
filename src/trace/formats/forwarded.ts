/** What `driftwatch forward` stores: a header that names the original format, then that reader's events, masked. */

import { NOTE_KINDS, type Origin, STATUSES, type TraceEvent } from "../events.ts";
import type { Emit, Format, Reader, ReaderContext } from "../format.ts";
import { asObject, type Json } from "../json.ts";

const isString = (value: unknown): boolean => typeof value === "string";

/** An `id` ties events together, so the sender must not mask two into one. `text` and `json` are masked. */
const KINDS = {
  id: isString,
  text: isString,
  json: () => true,
  number: Number.isFinite,
  numbers: (value) => Array.isArray(value) && value.every(Number.isFinite),
  flag: (value) => typeof value === "boolean",
  status: (value) => STATUSES.some((status) => status === value),
  note: (value) => NOTE_KINDS.some((kind) => kind === value),
} satisfies Record<string, (value: unknown) => boolean>;
export type FieldKind = keyof typeof KINDS;

type Fields = { [Event in TraceEvent as Event["type"]]: Record<Exclude<keyof Event, "type">, FieldKind> };

const ORIGIN: Record<keyof Origin, FieldKind> = { session: "id", agent: "id", time: "number" };

/** Only these fields leave a machine, and only these are taken. */
export const EVENT_FIELDS: Fields = {
  prompt: { ...ORIGIN, text: "text" },
  words: { ...ORIGIN, text: "text", thinking: "flag" },
  call: { ...ORIGIN, id: "id", name: "text", input: "json", batch: "id" },
  result: { ...ORIGIN, id: "id", output: "text", status: "status", inferred: "flag", progress: "number" },
  verdict: { ...ORIGIN, id: "id", status: "status" },
  usage: {
    ...{ ...ORIGIN, id: "id", input: "number", cached: "number", output: "number", total: "number" },
    ...{ cacheWrite: "number", cacheWriteLong: "number", model: "text", tier: "text", window: "number", aside: "flag" },
  },
  "turn-end": { ...ORIGIN, final: "flag", aborted: "text" },
  note: { ...ORIGIN, kind: "note", text: "text", status: "status", data: "json" },
  info: {
    ...{ ...ORIGIN, title: "text", cwd: "text", model: "text", cost: "number", warning: "text" },
    ...{ parent: "id", forked: "flag", attempt: "id", launchedBy: "id" },
    ...{ task: "id", passed: "flag", agentVersion: "text", service: "text" },
  },
  replay: { ...ORIGIN, to: "number" },
  checkpoint: { ...ORIGIN, kept: "numbers" },
};

const REQUIRED: Partial<Record<TraceEvent["type"], string[]>> = {
  prompt: ["text"],
  words: ["text"],
  call: ["id", "name"],
  result: ["id", "output", "status"],
  verdict: ["id", "status"],
  note: ["kind", "text"],
  checkpoint: ["kept"],
};

function eventIn(record: Json): TraceEvent | undefined {
  const type = record.type as TraceEvent["type"];
  if (typeof type !== "string" || !Object.hasOwn(EVENT_FIELDS, type)) return undefined;
  const fields: Record<string, FieldKind> = EVENT_FIELDS[type];
  const event: Json = { type };
  for (const name in fields) if (KINDS[fields[name]!](record[name])) event[name] = record[name];
  return REQUIRED[type]?.some((name) => !(name in event)) ? undefined : (event as unknown as TraceEvent);
}

export const forwardedHeader = (format: string): Json => ({ type: "forwarded", version: 1, format });

function open(emit: Emit, { warn }: ReaderContext): Reader {
  /** For each session that has begun, the checkpoints that it can go back to. */
  const memory = { kept: new Map<string | undefined, readonly number[]>() };
  const follows = (event: TraceEvent): boolean => {
    const before = memory.kept.get(event.session);
    if (event.type === "replay") return event.to === undefined || before?.includes(event.to) === true;
    return event.type !== "checkpoint" || (!!before && event.kept.slice(0, -1).every((at) => before.includes(at)));
  };
  return {
    memory,
    read(record) {
      const { kept } = memory;
      if (asObject(record).type === "forwarded") return;
      const event = eventIn(asObject(record));
      if (!event || !follows(event)) return warn("Skipped forwarded events that this version does not understand.");
      if (event.type === "checkpoint") kept.set(event.session, event.kept);
      else if (event.type === "replay" && event.to === undefined) kept.set(event.session, []);
      else if (!kept.has(event.session) && !(event.type === "info" && event.warning)) kept.set(event.session, []);
      emit(event);
    },
  };
}

/** The format of a forwarded log, if this is its header. It keeps the original's name, and so its sessions' identity. */
export function forwardedFormat(record: unknown, formats: readonly Format[]): Format | undefined {
  const { type, version, format } = asObject(record);
  const original = type === "forwarded" && version === 1 ? formats.find(({ id }) => id === format) : undefined;
  if (!original) return undefined;
  const { identify, opening, ...shared } = original;
  return { ...shared, rereadable: true, recognises: () => false, open };
}
