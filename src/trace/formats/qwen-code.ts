import type { Status } from "../events.ts";
import type { Emit, Format, Reader } from "../format.ts";
import { asList, asNumber, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { exitStatus, idOf, sumOf, textOf, withExitCode } from "./content.ts";
import { EventWriter } from "./writer.ts";

/** Qwen Code's chats: lines like Claude Code's, around Gemini's parts. */
export const qwenCode: Format = {
  id: "qwen-code",
  label: "Qwen Code session",
  rereadable: true,
  recognises(record) {
    const line = asObject(record);
    return "parentUuid" in line && ("systemPayload" in line || "parts" in asObject(line.message));
  },
  open: (emit) => new QwenReader(emit),
};

/** Other subtypes of a user's line are notices from the program. */
const TYPED = new Set<unknown>([undefined, "mid_turn_user_message", "cron"]);

class QwenReader implements Reader {
  readonly memory = this;
  readonly #out: EventWriter;
  #isFork = false;
  #isWorking = false;

  constructor(emit: Emit) {
    this.#out = new EventWriter(emit);
  }

  read(record: unknown): void {
    const out = this.#out;
    const line = asObject(record);
    if (typeof line.sessionId !== "string") return;
    if (line.forkedFrom) {
      this.#isFork = true;
      return;
    }
    const agent = line.isSidechain === true ? asString(line.agentId) : undefined;
    out.time = asTime(line.timestamp);
    if (out.session !== (agent ?? line.sessionId)) {
      out.session = agent ?? line.sessionId;
      const parent = agent === undefined ? undefined : line.sessionId;
      out.info({ cwd: asString(line.cwd), parent, agentVersion: asString(line.version) });
      if (this.#isFork) out.forked();
      this.#isFork = false;
    }
    const parts = asList(asObject(line.message).parts).map(asObject);
    if (line.type === "system") {
      this.#readSystem(line.subtype, asObject(line.systemPayload));
      return;
    }
    this.#isWorking = true;
    if (line.type === "assistant") this.#readReply(line, parts, agent !== undefined);
    else if (line.type === "tool_result") for (const part of parts) writeResult(out, part, line);
    else if (line.type === "user" && TYPED.has(line.subtype)) {
      out.prompt(textOf(parts.filter(({ text }) => !asText(text).startsWith("<system-reminder>"))));
    }
  }

  #readReply(line: Json, parts: Json[], isChild: boolean): void {
    const out = this.#out;
    out.model(line.model);
    writeUsage(out, line);
    // A sub-agent's words and each of its calls have a line of their own, so its lines show no batches and no end.
    const batch = isChild ? undefined : out.newBatch();
    for (const { text, thought, functionCall } of parts) {
      const { id, name, args } = asObject(functionCall);
      if (functionCall) out.call(idOf(id ?? name), asString(name), args, batch);
      else out.words(asString(text), thought === true);
    }
    if (isChild || parts.some((part) => part.functionCall) || parts.every((part) => part.thought)) return;
    this.#isWorking = false;
    out.turnEnd();
  }

  #readSystem(subtype: unknown, payload: Json): void {
    const out = this.#out;
    if (subtype === "chat_compression") out.compaction();
    else if (subtype === "custom_title") out.info({ title: asString(payload.customTitle) });
    const event = asObject(payload.uiEvent);
    // Between turns, requests are the program's own, such as one for a title.
    if (!this.#isWorking || event.subagent_name) return;
    if (subtype === "turn_result" && payload.state === "cancelled") out.interrupt();
    else if (event["event.name"] === "qwen-code.api_error") {
      out.note("error", asText(event.error_message ?? event.error), "failed");
    }
  }
}

function writeUsage(out: EventWriter, { usageMetadata, contextWindowSize }: Json): void {
  const usage = asObject(usageMetadata);
  const { promptTokenCount: prompt, candidatesTokenCount: said, thoughtsTokenCount: thought } = usage;
  // Whether thoughts are part of the reply's count depends on the provider. The total tells.
  const isApart = sumOf(prompt, said, thought) === asNumber(usage.totalTokenCount);
  out.usage(undefined, prompt, usage.cachedContentTokenCount, isApart ? sumOf(said, thought) : said, {
    window: asNumber(contextWindowSize),
  });
}

function writeResult(out: EventWriter, { functionResponse }: Json, line: Json): void {
  if (!functionResponse) return;
  const { id, name, response } = asObject(functionResponse);
  const { error, output = response } = asObject(response);
  const call = asObject(line.toolCallResult);
  const text = textOf(error ?? output);
  const isRefused = call.errorType === "execution_denied" || text.startsWith("[Operation Cancelled]");
  const status: Status = isRefused ? "refused" : (out.statusIn(call.status) ?? (error ? "failed" : "ok"));
  const shell = name === "run_shell_command" ? shellOutcome(text) : undefined;
  const exitedBadly = status === "ok" && exitStatus(shell?.code) === "failed";
  out.result(idOf(id ?? call.callId ?? name), shell?.output ?? text, exitedBadly ? "failed" : status);
}

const TRAILER = /^\nError: (.*)\nExit Code: (\S+)\nSignal: /;

/** A command's output stands between labelled lines. A process id that varies, and hooks' advice, follow it. */
function shellOutcome(text: string): { output: string; code: string } | undefined {
  const [start, end] = [text.indexOf("\nOutput: "), text.lastIndexOf("\nError: ", text.lastIndexOf("\nExit Code: "))];
  const [, error, code] = (start >= 0 && end > start && TRAILER.exec(text.slice(end))) || [];
  if (code === undefined) return undefined;
  const printed = text.slice(start + "\nOutput: ".length, end);
  const output = (printed === "(empty)" ? "" : printed) + (error === "(none)" ? "" : `\nError: ${error}`);
  return { output: withExitCode(output, code), code };
}
