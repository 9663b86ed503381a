import { STATUSES } from "../events.ts";
import type { Format } from "../format.ts";
import { asList, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { decodeClaudeHook } from "./claude-hooks.ts";
import { type HookEvent, type HookMemory, writeHook } from "./hook-event.ts";
import { EventWriter } from "./writer.ts";

const isClaudeHook = (record: unknown): boolean => typeof asObject(record).hook_event_name === "string";

function isLogged(record: unknown): boolean {
  const { version, hook, session } = asObject(record);
  return version === 1 && typeof hook === "string" && typeof session === "string";
}

function callIn({ id, name, output, status }: Json): Json {
  const known = STATUSES.find((word) => word === status);
  return { id: asString(id), name: asText(name), output: asText(output), status: known };
}

/** A line can be damaged, so each field is given its type again. */
function loggedEvent(line: Json): HookEvent {
  const { agent: launched, title } = asObject(line.launched);
  return {
    hook: line.hook,
    session: asText(line.session),
    ...callIn(line),
    input: line.input,
    agent: asString(line.agent),
    cwd: asString(line.cwd),
    model: asString(line.model),
    text: asText(line.text),
    endedBefore: line.endedBefore ? callIn(asObject(line.endedBefore)) : undefined,
    launched: typeof launched === "string" ? { agent: launched, title: asString(title) } : undefined,
    calls: asList(line.calls).map(asObject).map(callIn),
  } as Json as HookEvent;
}

/** Both formats read both kinds of line, because the server's log of a session can go on across an upgrade. */
const open: Format["open"] = (emit) => {
  const memory: HookMemory = { out: new EventWriter(emit), sessions: new Set(), answered: new Map() };
  return {
    memory,
    read(record) {
      const line = asObject(record);
      const time = asTime(line.timestamp ?? line.time);
      if (isLogged(record)) writeHook(memory, loggedEvent(line), time);
      else if (isClaudeHook(record)) writeHook(memory, decodeClaudeHook(line), time);
    },
  };
};

/** The server's log of any agent's hooks: one event a line, with its time. What a line adds depends on those before. */
export const hookLog: Format = { id: "hook-log", label: "Hook log", rereadable: false, recognises: isLogged, open };

/** The inputs of Claude Code's hooks, one a line. They have no time of their own; a logger may add `timestamp`. */
export const claudeHooks: Format = {
  ...hookLog,
  id: "claude-hooks",
  label: "Claude Code hook log",
  recognises: isClaudeHook,
};
