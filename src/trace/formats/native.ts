import { clip } from "../clip.ts";
import { inferStatus } from "../errors.ts";
import { NOTE_KINDS, type Origin, type Status } from "../events.ts";
import type { Emit, Format } from "../format.ts";
import { asBoolean, asList, asNumber, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { nameIn, passedIn } from "../outcome.ts";
import { statedStatus, statusNamed } from "./status.ts";

const WARNING_LENGTH = 500;
const UNREAD_TIME = "Some times could not be read. Write an ISO date, such as 2026-03-01T10:00:00Z.";

/** Programs write this format by hand, so a keyword's case and padding do not matter. */
function keyword(value: unknown): string | undefined {
  return asString(value)?.trim().toLowerCase();
}

/** These say that a call is over, and leave open how it went. */
const MERELY_OVER = /^\s*(?:complete|done|finished)/i;

function resultStatus({ status, ok }: Json, output: string, emit: Emit): Status {
  const flag = asBoolean(ok);
  if (status === undefined && flag !== undefined) return flag ? "ok" : "failed";
  const warn = (warning: string): void => emit({ type: "info", warning });
  const field = MERELY_OVER.test(asText(status)) ? undefined : status;
  const named = flag === undefined ? (statedStatus(field, warn) ?? statedStatus(ok, warn)) : statusNamed(field);
  return named === undefined || (named === "ok" && flag === false) ? inferStatus(flag, output) : named;
}

function readResult(line: Json, id: string, { session, agent }: Origin, time: number | undefined, emit: Emit): void {
  const output = asText(line.output);
  const status = resultStatus(line, output, emit);
  const inferred = line.status == null && line.ok == null;
  emit({ type: "result", session, agent, time, id, output, status, inferred, progress: asNumber(line.progress) });
}

function readTrial({ task, outcome }: Json, origin: Origin, emit: Emit): void {
  if ((task ?? outcome) == null) return;
  const passed = passedIn(outcome);
  if (passed === undefined && asText(outcome) !== "") {
    emit({ type: "info", warning: `The outcome "${clip(asText(outcome), 40)}" is not known. Write pass or fail.` });
  }
  emit({ type: "info", ...origin, task: nameIn(task), passed });
}

function readLine(line: Json, number: number, emit: Emit): void {
  const session = nameIn(line.session);
  const agent = nameIn(line.agent);
  const time = asTime(line.time);
  const origin = { session, agent, time };
  if (time === undefined && asText(line.time) !== "") emit({ type: "info", warning: UNREAD_TIME });
  if (line.tokens !== undefined) {
    const { input, cached, output, total = line.tokens } = asObject(line.tokens);
    emit({
      type: "usage",
      session,
      agent,
      time,
      input: asNumber(input),
      cached: asNumber(cached),
      output: asNumber(output),
      total: asNumber(total),
    });
  }
  const id = nameIn(line.id) ?? `line ${number}`;
  const type = keyword(line.type);
  if ((line.service ?? line.agentVersion) != null) {
    emit({ type: "info", ...origin, service: nameIn(line.service), agentVersion: nameIn(line.agentVersion) });
  }
  if (type === "session" || type === "end") readTrial(line, origin, emit);
  switch (type) {
    case "user":
      emit({ type: "prompt", session, agent, time, text: asText(line.text) });
      break;
    case "assistant":
      if (line.text === undefined) break;
      emit({ type: "words", session, agent, time, text: asText(line.text), thinking: line.thinking === true });
      break;
    case "call":
    case "tool":
      emit({
        type: "call",
        session,
        agent,
        time,
        id,
        name: asText(line.name) || "tool",
        input: line.input,
        batch: nameIn(line.batch),
      });
      if (type === "tool") {
        const duration = asNumber(line.duration);
        readResult(line, id, origin, time === undefined || duration === undefined ? undefined : time + duration, emit);
      }
      break;
    case "result":
      readResult(line, id, origin, time, emit);
      break;
    case "end":
      emit({ type: "turn-end", ...origin, final: line.final === true, aborted: asString(line.aborted) });
      break;
    case "note":
    case "review": {
      const kind = NOTE_KINDS.find((known) => known === (type === "note" ? line.kind : type));
      const data = type === "note" ? line.data : line;
      const stated = statusNamed(line.status) ?? (kind === "error" ? "failed" : undefined);
      const status = kind === "error" && stated === "unknown" ? undefined : stated;
      if (kind) emit({ type: "note", ...origin, kind, text: asText(line.text), status, data });
      break;
    }
    case "session":
      for (const warning of asList(line.warnings))
        emit({ type: "info", warning: clip(asText(warning), WARNING_LENGTH) });
      emit({
        type: "info",
        ...origin,
        title: asString(line.title),
        cwd: asString(line.cwd),
        model: asString(line.model),
        cost: asNumber(line.cost),
        parent: nameIn(line.parent),
        launchedBy: nameIn(line.launchedBy),
      });
      break;
  }
}

/** trace.jsonl, Driftwatch's own format. See docs/reference/trace-jsonl.md. */
export const native: Format = {
  id: "trace",
  label: "trace.jsonl",
  rereadable: true,
  recognises(record) {
    const { text, name, version } = asObject(record);
    const type = keyword(asObject(record).type);
    if (type === "session") return version === 1;
    if (type === "tool" || type === "call") return typeof name === "string";
    return (
      (type === "user" || type === "assistant" || type === "review" || type === "note") && typeof text === "string"
    );
  },
  open(emit) {
    const memory = { lines: 0 };
    return { memory, read: (record) => readLine(asObject(record), ++memory.lines, emit) };
  },
};
