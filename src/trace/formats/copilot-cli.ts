import type { Emit, Format, Reader } from "../format.ts";
import { asList, asNumber, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { argumentsOf, errorText, idOf } from "./content.ts";
import { copilotOutcome } from "./copilot-outcome.ts";
import { RunningTotal } from "./running-total.ts";
import { EventWriter } from "./writer.ts";

/** GitHub Copilot CLI's `events.jsonl`. */
export const copilotCli: Format = {
  id: "copilot-cli",
  label: "Copilot CLI session",
  rereadable: true,
  recognises(record) {
    const { type, data } = asObject(record);
    return type === "session.start" ? "sessionId" in asObject(data) : type === "tool.execution_start" && Boolean(data);
  },
  open: (emit) => new CopilotReader(emit),
};

const REFUSALS = new Set<unknown>(["denied", "rejected"]);
/** The `source` of a message that no person typed. */
const INJECTED = /^(?:skill|system|hook)/;

class CopilotReader implements Reader {
  readonly #out: EventWriter;
  /** For each agent, its latest model request and whether that asked for calls. */
  readonly #requests = new Map<string | undefined, { batch: string; calls: boolean }>();
  #tokens: TokenCounter;

  constructor(emit: Emit) {
    this.#out = new EventWriter(emit);
    this.#tokens = new TokenCounter(this.#out);
  }

  read(record: unknown): void {
    const out = this.#out;
    const line = asObject(record);
    const data = asObject(line.data);
    const isOfAgent = line.type === "subagent.started" || line.type === "subagent.completed";
    // Before lines had an `agentId`, a sub-agent was known by the call that started it.
    out.agent = asString(line.agentId ?? (isOfAgent ? data.toolCallId : data.parentToolCallId));
    out.time = asTime(line.timestamp);
    switch (line.type) {
      case "user.message":
        if (!data.isAutopilotContinuation && !INJECTED.test(asText(data.source))) out.prompt(asString(data.content));
        break;
      case "assistant.turn_start":
        this.#requests.delete(out.agent);
        break;
      case "assistant.message":
        this.#readReply(data);
        break;
      case "assistant.turn_end":
        // This ends one model request. The person's turn comes only if that asked for nothing.
        if (this.#requests.get(out.agent)?.calls === false) out.turnEnd();
        break;
      case "tool.execution_start": {
        const batch = this.#requests.get(out.agent)?.batch;
        out.call(idOf(data.toolCallId), asString(data.toolName), argumentsOf(data.arguments), batch);
        break;
      }
      case "tool.execution_complete":
        writeResult(out, data);
        break;
      case "permission.requested": {
        const { fullCommandText, fileName, toolName, url, kind } = asObject(data.permissionRequest);
        const subject = asText(fullCommandText ?? fileName ?? toolName ?? url ?? kind);
        if (!data.resolvedByHook) out.note("waiting", `Waiting for permission: ${subject}`);
        break;
      }
      case "permission.completed":
        if (/^denied|^cancelled/.test(asText(asObject(data.result).kind)))
          out.verdict(idOf(data.toolCallId), "refused");
        break;
      case "subagent.started":
        if (out.agent) out.info({ launchedBy: idOf(data.toolCallId), title: asString(data.agentDisplayName) });
        break;
      case "subagent.completed":
        if (out.agent) out.turnEnd(true);
        break;
      case "abort":
        out.interrupt();
        break;
      default:
        this.#readSessionEvent(line.type, data);
    }
  }

  #readReply(data: Json): void {
    const out = this.#out;
    const calls = asList(data.toolRequests).length > 0;
    this.#requests.set(out.agent, { batch: out.newBatch(), calls: calls || this.#isMidCalls() });
    out.model(data.model);
    this.#tokens.reply(data);
    out.words(asString(data.reasoningText), true);
    out.words(asString(data.content));
  }

  /** One request can be saved as several messages, and a sub-agent's requests may have no marks around them. */
  #isMidCalls(): boolean {
    return this.#out.agent === undefined && this.#requests.get(undefined)?.calls === true;
  }

  #readSessionEvent(type: unknown, data: Json): void {
    const out = this.#out;
    switch (type) {
      case "session.start":
        if (data.sessionId !== out.session) this.#tokens = new TokenCounter(out);
        out.session = asString(data.sessionId);
        out.info({ cwd: asString(asObject(data.context).cwd), agentVersion: asString(data.copilotVersion) });
        out.model(data.selectedModel);
        break;
      case "session.model_change":
        out.model(data.newModel);
        break;
      case "session.title_changed":
        out.info({ title: asString(data.title) });
        break;
      case "session.usage_record":
        this.#tokens.request(asObject(data.usage));
        break;
      case "session.compaction_complete":
        if (data.success !== false) out.compaction();
        break;
      case "session.error":
        out.note("error", errorText(data), "failed");
        out.turnEnd();
        break;
      case "session.task_complete":
        if (data.success !== false) out.turnEnd();
        break;
      case "session.shutdown":
        this.#tokens.shutdown(asObject(data.modelMetrics));
        if (data.shutdownType === "error") out.note("error", asText(data.errorReason ?? "Copilot failed"), "failed");
        out.turnEnd(true);
    }
  }
}

function writeResult(out: EventWriter, data: Json): void {
  const id = idOf(data.toolCallId);
  if (data.success === false) {
    out.result(id, errorText(data.error), REFUSALS.has(asObject(data.error).code) ? "refused" : "failed");
    return;
  }
  const { content, detailedContent } = asObject(data.result);
  const [told, plain] = [asText(content), asText(detailedContent)];
  // A hook's advice is appended to `content` alone.
  const text = plain && plain.length < told.length && told.startsWith(plain) ? plain : told;
  const { output, status } = copilotOutcome(text, asObject(data.shellExecution).exitCode);
  out.result(id, output, status);
}

/** Tokens are stated by replies (output only), by a record for each request (newer versions) and by totals at exit. */
class TokenCounter {
  readonly #out: EventWriter;
  #ofReplies = 0;
  #ofRecords = 0;
  #hasRecords = false;
  /** By model. */
  readonly #totals = new Map<string, RunningTotal>();

  constructor(out: EventWriter) {
    this.#out = out;
  }

  reply({ outputTokens, model }: Json): void {
    const gain = this.#gain(asNumber(outputTokens) ?? 0, 0);
    if (gain > 0) this.#out.usage(undefined, undefined, undefined, gain, { model: asString(model) });
  }

  request({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, model }: Json): void {
    this.#hasRecords = true;
    const details = { cacheWrite: asNumber(cacheWriteTokens), model: asString(model) };
    this.#out.usage(undefined, inputTokens, cacheReadTokens, this.#gain(0, asNumber(outputTokens) ?? 0), details);
  }

  shutdown(metrics: Json): void {
    if (this.#hasRecords) return;
    for (const [model, metric] of Object.entries(metrics)) {
      const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = asObject(asObject(metric).usage);
      const totals = this.#totals.get(model) ?? new RunningTotal();
      this.#totals.set(model, totals);
      const [input, cached, cacheWrite, output = 0] = totals.advance([
        inputTokens,
        cacheReadTokens,
        cacheWriteTokens,
        outputTokens,
      ]);
      this.#out.usage(undefined, input, cached, this.#gain(0, output), { cacheWrite, model, aside: true });
    }
  }

  /** Replies and records count the same output, so the total is the larger of their two sums. */
  #gain(ofReply: number, ofRecord: number): number {
    const before = Math.max(this.#ofReplies, this.#ofRecords);
    this.#ofReplies += ofReply;
    this.#ofRecords += ofRecord;
    return Math.max(this.#ofReplies, this.#ofRecords) - before;
  }
}
