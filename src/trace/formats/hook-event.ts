import { inferStatus } from "../errors.ts";
import type { Status } from "../events.ts";
import type { EventWriter } from "./writer.ts";

export interface HookCall {
  /** Without one, a call and its result are paired on name and input. */
  id?: string | undefined;
  name: string;
  input: unknown;
}

/** What one hook of any agent says. Each agent's adapter decodes its own payloads to these. */
export type HookEvent = {
  /** The id that the agent's transcript has. A sub-agent states its parent's, and its own as `agent`. */
  session: string;
  agent?: string | undefined;
  cwd?: string | undefined;
  model?: string | undefined;
  /** Prompts that the agent has arranged to send itself later. When one comes, it lifts no stop. */
  schedules?: string[] | undefined;
} & (
  | {
      hook: "prompt";
      /** What a person typed. Empty if the agent prompted itself, which lifts no stop. */
      text: string;
    }
  | ({
      hook: "call";
      /** No hook will tell how it ends. */
      unreported?: boolean | undefined;
      /** How an earlier call ended, for which no hook fired. */
      endedBefore?: { id: string; output: string; status: Status } | undefined;
    } & HookCall)
  | ({
      hook: "result";
      output: string;
      /** Absent if the hook does not say. It is then guessed from the output. */
      status?: Status | undefined;
      /** The call has left a job running, so its ending is yet to come. */
      background?: boolean | undefined;
      /** The sub-agent that it started. */
      launched?: { agent: string; title: string | undefined } | undefined;
    } & HookCall)
  /** Calls that were sent together have all ended. Those without a result were refused. */
  | { hook: "batch-end"; calls: { id: string; name: string; output: string }[] }
  /** A person is being asked to allow a call. */
  | { hook: "waiting"; text: string }
  | {
      hook: "turn-end";
      /** The agent's last words. */
      text?: string | undefined;
      /** A hook has sent it back in this turn already. */
      again?: boolean | undefined;
    }
  /** The turn ended because the model could not be reached. */
  | { hook: "failure"; text: string }
  /** `permit`: the agent asks whether an announced call may run, without troubling a person. */
  | { hook: "permit" | "compaction" | "session-end" | "other" }
);

export interface HookMemory {
  out: EventWriter;
  sessions: Set<string>;
  /** Whether each call of the current batches has its result. */
  answered: Map<string, boolean>;
}

/** Writes the trace events of a hook event. Events must come in the order in which they happened. */
export function writeHook({ out, sessions, answered }: HookMemory, event: HookEvent, time: number | undefined): void {
  const keyOf = ({ id, name, input }: HookCall): string => id ?? `${name} ${JSON.stringify(input)}`;

  function startCall(call: HookCall): void {
    const key = keyOf(call);
    if (answered.get(key) === false) {
      if (call.id) return;
      // A denied call gets no result, and must not take that of its repeat.
      out.result(key, "", "refused");
    }
    answered.set(key, false);
    out.call(key, call.name, call.input);
  }

  function endCall(result: HookEvent & { hook: "result" }): void {
    const { output, status, launched } = result;
    const id = keyOf(result);
    // Many loggers hook only the events after a call, which repeat it.
    if (answered.get(id) !== false) startCall(result);
    // Only the end of a batch asks again, and it asks by id. A key without one holds the call's whole input.
    if (result.id === undefined) answered.delete(id);
    else answered.set(id, true);
    if (launched) out.info({ launchedBy: id, title: launched.title }, launched.agent);
    const { session, agent, time } = out;
    if (status) out.result(id, output, status);
    else
      out.emit({
        type: "result",
        session,
        agent,
        time,
        id,
        output,
        status: inferStatus(undefined, output),
        inferred: true,
      });
  }

  /** A denied call has no result, and a call with invalid input no event at all. */
  function closeBatch({ calls }: HookEvent & { hook: "batch-end" }): void {
    for (const { id, name, output } of calls) {
      const state = answered.get(id);
      answered.delete(id);
      if (state === false) out.result(id, output, "refused");
      else if (!state) out.note("error", `${name} did not run: ${output}`, "failed");
    }
  }

  Object.assign(out, { session: event.session || undefined, agent: undefined, time });
  if (!sessions.has(event.session)) out.info({ cwd: event.cwd, model: event.model });
  sessions.add(event.session);
  out.agent = event.agent;
  switch (event.hook) {
    case "prompt":
      out.prompt(event.text);
      break;
    case "call":
      if (event.endedBefore && answered.get(event.endedBefore.id) === false) {
        endCall({ ...event, ...event.endedBefore, hook: "result" });
      }
      startCall(event);
      break;
    case "result":
      endCall(event);
      break;
    case "batch-end":
      closeBatch(event);
      break;
    case "waiting":
      out.note("waiting", event.text);
      break;
    case "turn-end":
      out.words(event.text);
      out.turnEnd(event.agent !== undefined);
      break;
    case "failure":
      out.note("error", `The model request failed: ${event.text}`, "failed");
      out.turnEnd();
      break;
    case "compaction":
      out.compaction();
      break;
    case "session-end":
      out.turnEnd(true);
      break;
  }
}
