import { toStep } from "../facts/step.ts";
import type { Action } from "../policy/pomdp.ts";
import { InvariantMonitor, type Violation } from "../rules/invariant-monitor.ts";
import { textOf } from "../trace/formats/content.ts";
import { InputError } from "../trace/input-error.ts";
import { ADVICE_MARK, NOT_RUN, Overseer, type OverseerState, type OversightOptions, refusalOf } from "./overseer.ts";

interface GraphCall {
  id?: string | undefined;
  name: string;
  args: unknown;
}

/** The part of a LangChain message that is read. */
export interface GraphMessage {
  type: string;
  id?: string | undefined;
  name?: string | undefined;
  content: unknown;
  tool_calls?: GraphCall[] | undefined;
  tool_call_id?: string | undefined;
  status?: string | undefined;
  usage_metadata?: { total_tokens: number } | undefined;
}

export type Destination = "agent" | "tools" | "human" | "__end__";

/** Kept in the graph's state under `driftwatch`, so it is checkpointed with its thread. Plain JSON. */
export interface GraphOversight {
  next: Destination;
  /** The Monitor's latest decision. */
  action: Action;
  /** The note for a person, from an escalation until a person next speaks. */
  handover: string | null;
  /** The id of the last message that was read. */
  read: string | null;
  overseer: OverseerState;
}

export interface GraphState {
  messages: readonly GraphMessage[];
  driftwatch?: GraphOversight | undefined;
}

type NewMessage =
  | { role: "user"; content: string }
  | { role: "tool"; content: string; name: string; tool_call_id: string; status: "error" };

export interface GraphWatch {
  /** Goes after both the agent's node and the tools' node. */
  node(
    state: GraphState,
    config?: { configurable?: { thread_id?: unknown } },
  ): { messages: NewMessage[]; driftwatch: GraphOversight };
  /** The conditional edge that leaves `node`. */
  router(state: GraphState): Destination;
}

/**
 * A LangGraph.js node and router that put an agent under the Monitor. They keep nothing themselves, so one pair
 * serves every thread. docs/reference/adapters.md has a whole graph.
 */
export function watchGraph(options: OversightOptions = {}): GraphWatch {
  return {
    node({ messages, driftwatch: saved }, config) {
      const thread = String(config?.configurable?.thread_id ?? "run");
      const overseer = new Overseer(saved?.overseer ?? `langgraph-${thread}`, options);
      overseer.handover = saved?.handover ?? undefined;
      // After a restart, a secret that an earlier message showed may stand alone in a later one.
      if (overseer.judged?.window.length === 0) overseer.judged.masker.learn(messages.map(textsOf));
      const action = readMessages(overseer, messages, saved);
      const [handover, advice] = [overseer.handover ?? null, overseer.takeAdvice()];
      const last = messages.at(-1);
      const calls = (last?.type === "ai" && last.tool_calls) || [];
      let added: NewMessage[] = [];
      let next: Destination = "agent";
      if (calls.length > 0) {
        added = refusals(overseer.invariants, calls, handover !== null);
        next = added.length === 0 ? "tools" : handover ? "human" : "agent";
      } else if (last?.type === "ai") {
        next = "__end__";
        overseer.record({ type: "end" });
      } else if (handover) next = "human";
      else if (advice) added = [{ role: "user", content: advice }];
      if (handover !== saved?.handover) overseer.recordHandover();
      return {
        messages: added,
        driftwatch: { next, action, handover, read: last?.id ?? null, overseer: overseer.save() },
      };
    },
    router({ driftwatch }) {
      if (!driftwatch) throw new InputError("Add `driftwatch: Annotation()` to the graph's state, beside `messages`.");
      return driftwatch.next;
    },
  };
}

const textsOf = ({ content, tool_calls }: GraphMessage): unknown[] => [textOf(content), tool_calls];

/** The messages after the last one read. If that one was trimmed away, those from the agent's last turn on. */
function firstUnread(messages: readonly GraphMessage[], saved: GraphOversight | undefined): number {
  if (!saved) return 0;
  const read = messages.findLastIndex((message) => message.id === saved.read);
  const lastTurn = messages.findLastIndex((message) => message.type === "ai");
  return read >= 0 ? read + 1 : Math.max(0, lastTurn);
}

/** Gives the unread messages to the overseer, and returns its latest action. */
function readMessages(
  overseer: Overseer,
  messages: readonly GraphMessage[],
  saved: GraphOversight | undefined,
): Action {
  let action = saved?.action ?? "continue";
  const from = firstUnread(messages, saved);
  let asking = messages.findLast((message, index) => index < from && message.type === "ai");
  for (const message of messages.slice(from)) {
    const text = textOf(message.content);
    if (message.type === "human" && !text.startsWith(ADVICE_MARK)) {
      overseer.prompt(text);
      action = "continue";
    } else if (message.type === "ai") {
      asking = message;
      overseer.say(text, message.usage_metadata?.total_tokens);
    } else if (message.type === "tool") {
      const call = asking?.tool_calls?.find(({ id }) => id === message.tool_call_id);
      // ToolNode says "success" whenever the tool returned, even with an error as its text.
      const status = text.startsWith(NOT_RUN) ? "refused" : message.status === "error" ? "failed" : undefined;
      const said = call === asking?.tool_calls?.[0] ? textOf(asking?.content) : "";
      const name = call?.name ?? message.name ?? "tool";
      const { step, assessment } = overseer.observe({ name, input: call?.args, output: text, status, said });
      overseer.invariants?.observe(step);
      action = assessment.action;
    }
  }
  return action;
}

/** ToolNode runs a message's calls at once, so each must be allowed both before and after any of the others. */
function violationOf(
  invariants: InvariantMonitor,
  call: GraphCall,
  calls: readonly GraphCall[],
): Violation | undefined {
  const trial = new InvariantMonitor(invariants.rules, invariants.state);
  let violation = trial.check({ name: call.name, input: call.args });
  for (const other of calls.filter((candidate) => candidate !== call)) {
    // The other call may end first, and either way.
    for (const ok of [true, false]) {
      trial.state = invariants.state;
      trial.observe(toStep(0, { name: other.name, input: other.args, ok }));
      violation ??= trial.check({ name: call.name, input: call.args });
    }
  }
  return violation;
}

/** If one call of a message may not run then none does, and each gets an answer, as providers require. */
function refusals(
  invariants: InvariantMonitor | undefined,
  calls: readonly GraphCall[],
  stopped: boolean,
): NewMessage[] {
  const violations = calls.map((call) => invariants && violationOf(invariants, call, calls));
  if (!stopped && !violations.some(Boolean)) return [];
  const otherwise = stopped ? "A person has been asked to take over." : "Another call in the same message was refused.";
  return calls.map(({ id = "", name }, index) => ({
    role: "tool",
    content: violations[index] ? refusalOf(violations[index]) : `${NOT_RUN} ${otherwise}`,
    name,
    tool_call_id: id,
    status: "error",
  }));
}
