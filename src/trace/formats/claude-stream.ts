import type { Format } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { billingOf, promptTokens, writeAssistantBlocks, writeUserBlocks } from "./anthropic.ts";
import { idOf, sumOf, textOf } from "./content.ts";
import { RunningTotal } from "./running-total.ts";
import { EventWriter } from "./writer.ts";

const TYPES = new Set<unknown>(["system", "assistant", "user", "result"]);
/** Totals name a model with its context window, as in `claude-opus-4-6[1m]`, and replies without. */
const WINDOW_SUFFIX = /\[\w+\]$/;

/** What `claude -p --output-format stream-json --verbose` and the Agent SDK print. A sub-agent takes its call's id. */
export const claudeStream: Format = {
  id: "claude-stream-json",
  label: "Claude stream-json",
  rereadable: true,
  recognises(record) {
    const line = asObject(record);
    return TYPES.has(line.type) && "session_id" in line && ("message" in line || "subtype" in line);
  },
  open(emit) {
    const out = new EventWriter(emit);
    const agents = new Set<string>();
    const denied = new Set<unknown>();
    const totals = new Map<unknown, Totals>();

    function enter(agent: string | undefined, title: unknown): void {
      out.agent = agent;
      if (agent === undefined || agents.has(agent)) return;
      agents.add(agent);
      out.info({ launchedBy: agent, title: asString(title) });
    }

    function readSystem(line: Json): void {
      const call = asString(line.tool_use_id);
      if (line.subtype === "init") out.info({ cwd: asString(line.cwd), model: asString(line.model) });
      else if (line.subtype === "compact_boundary") out.compaction();
      else if (line.subtype === "permission_denied") denied.add(call);
      else if (line.subtype === "task_started" && line.task_type === "local_agent") {
        enter(call, line.description);
        // A background agent's brief is not echoed as a message.
        if (line.is_backgrounded === true) out.prompt(asString(line.prompt));
      } else if (line.subtype === "task_notification" && call && agents.has(call)) {
        out.agent = call;
        out.turnEnd(true);
      }
    }

    return {
      read(record) {
        const line = asObject(record);
        if (!TYPES.has(line.type)) return;
        const message = asObject(line.message);
        out.session = asString(line.session_id) ?? out.session;
        out.time = asTime(line.timestamp ?? line.written_at);
        enter(asString(line.parent_tool_use_id), line.task_description);
        if (line.type === "system") readSystem(line);
        else if (line.type === "result") readResult(out, line, totals);
        else if (line.type === "assistant") {
          // `output_tokens` here is the count at the start of streaming; only the result line has the true one.
          const usage = asObject(message.usage);
          out.usage(
            asString(message.id),
            promptTokens(usage),
            usage.cache_read_input_tokens,
            undefined,
            billingOf(usage, message.model),
          );
          writeAssistantBlocks(out, message.content, asString(message.id));
        } else if (line.isSynthetic !== true) {
          writeUserBlocks(out, message.content, denied.delete(asObject(asList(message.content)[0]).tool_use_id));
        }
      },
    };
  },
};

interface Totals {
  running: RunningTotal;
  /** Each model's output tokens in the present process. */
  outputs: Map<string, number>;
  /** What the session's earlier processes cost, and what it has cost in all. */
  earlierCost: number;
  cost: number;
}

function readResult(out: EventWriter, line: Json, sessions: Map<unknown, Totals>): void {
  const totals = sessions.get(out.session) ?? {
    running: new RunningTotal(),
    outputs: new Map(),
    earlierCost: 0,
    cost: 0,
  };
  sessions.set(out.session, totals);
  // `usage` covers one turn. `modelUsage` and the cost are totals of the process, which a resumed session starts again.
  const turn = asNumber(asObject(line.usage).output_tokens);
  const models = Object.entries(asObject(line.modelUsage));
  const total = sumOf(...models.map(([, usage]) => asObject(usage).outputTokens));
  const cost = asNumber(line.total_cost_usd);
  const [gained, spent] = totals.running.advance([total, cost], total !== undefined && total === turn);
  if (!gained) out.usage(undefined, undefined, undefined, gained ?? turn);
  else {
    if (gained === total) totals.outputs.clear();
    for (const [model, usage] of models) {
      const [now, before] = [asNumber(asObject(usage).outputTokens) ?? 0, totals.outputs.get(model) ?? 0];
      totals.outputs.set(model, now);
      out.usage(undefined, undefined, undefined, now - before, { model: model.replace(WINDOW_SUFFIX, "") });
    }
  }
  if (cost && spent === cost) totals.earlierCost = totals.cost;
  if (cost) totals.cost = totals.earlierCost + cost;
  out.info({ cost: cost === undefined ? undefined : totals.cost });
  for (const denial of asList(line.permission_denials)) out.verdict(idOf(asObject(denial).tool_use_id), "refused");
  if (line.is_error === true || asString(line.subtype)?.startsWith("error")) {
    out.runFailed(textOf(line.result) || textOf(line.errors) || textOf(line.subtype));
  }
  out.turnEnd(true);
}
