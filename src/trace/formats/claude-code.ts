import type { Emit, Format, Reader } from "../format.ts";
import { IdSet, idHash } from "../id-set.ts";
import { asList, asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { writeAnthropicUsage, writeAssistantBlocks, writeUserBlocks } from "./anthropic.ts";
import { CONVERSATION, identifyLine } from "./claude-lineage.ts";
import { Sidechains } from "./claude-sidechains.ts";
import { errorText, textOf } from "./content.ts";
import { EventWriter } from "./writer.ts";

/** The session files under `~/.claude/projects`. Lines are read in file order: `parentUuid` branches at parallel calls. */
export const claudeCode: Format = {
  id: "claude-code",
  label: "Claude Code session",
  rereadable: true,
  recognises(record) {
    const line = asObject(record);
    if (!CONVERSATION.has(line.type) || "session_id" in line) return false;
    return "parentUuid" in line || ("sessionId" in line && "message" in line);
  },
  identify: identifyLine,
  open: (emit, { inherited = 0 }) => new ClaudeCodeReader(emit, inherited),
};

class ClaudeCodeReader implements Reader {
  readonly memory = this;
  readonly #out: EventWriter;
  readonly #sidechains = new Sidechains();
  /** Titles by the line that they sum up. A file often opens with those of other sessions. */
  readonly #summaries = new Map<unknown, string | undefined>();
  /** A title that came before the first line of the conversation. */
  #earlyTitle: string | undefined;
  #named = false;
  /** Whether this file is one sub-agent's own. Its first conversation line decides. */
  #ownFile: boolean | undefined;
  /** Compaction and `/branch` can append earlier lines again, under the same `uuid`. */
  readonly #seen = new IdSet();
  /** Lines still to pass that are counted in another file, and what they had cost. */
  #inherited: number;
  #inheritedCost = 0;
  readonly #isFork: boolean;

  constructor(emit: Emit, inherited: number) {
    this.#out = new EventWriter(emit);
    this.#inherited = inherited;
    this.#isFork = inherited > 0;
  }

  read(record: unknown): void {
    const line = asObject(record);
    if (!CONVERSATION.has(line.type)) {
      this.#readBookkeeping(line);
      return;
    }
    const isNew = typeof line.uuid !== "string" || this.#seen.add(idHash(line.uuid));
    if (this.#inherited > 0) {
      this.#inherited -= 1;
      return;
    }
    if (!isNew) return;
    this.#moveTo(line);
    if (line.type === "assistant") this.#readReply(line);
    else if (line.type === "user") this.#readUser(line);
    else if (line.type === "system") this.#readSystem(line);
    else if (asObject(line.attachment).type === "queued_command") {
      writeUserBlocks(this.#out, asObject(line.attachment).prompt);
    }
  }

  #moveTo(line: Json): void {
    const out = this.#out;
    const starts = this.#ownFile === undefined;
    this.#ownFile ??= line.isSidechain === true && typeof line.agentId === "string";
    const session = asString(this.#ownFile ? line.agentId : line.sessionId) ?? out.session;
    out.time = asTime(line.timestamp);
    out.agent = undefined;
    if (starts || session !== out.session) {
      out.session = session;
      out.info({ cwd: asString(line.cwd), parent: this.#ownFile ? asString(line.sessionId) : undefined });
      if (starts) this.#title(this.#earlyTitle);
      if (starts && this.#isFork && !this.#ownFile) out.forked();
    }
    if (this.#summaries.size > 0 && !this.#named) this.#title(this.#summaries.get(line.uuid));
    if (line.isSidechain === true && !this.#ownFile) out.agent = this.#sidechains.ownerOf(out, line);
  }

  #readReply(line: Json): void {
    const out = this.#out;
    const message = asObject(line.message);
    if (line.isApiErrorMessage === true) {
      out.note("error", textOf(message.content), "failed");
      out.turnEnd();
      return;
    }
    if (message.model !== "<synthetic>") {
      out.model(message.model);
      writeAnthropicUsage(out, message);
    }
    writeAssistantBlocks(out, message.content, asString(message.id));
    this.#sidechains.noteCalls(message.content);
    // Every line of a reply can carry its stop reason, and thinking is never the last of them.
    if (message.stop_reason === "end_turn" && asObject(asList(message.content).at(-1)).type !== "thinking") {
      out.turnEnd(this.#ownFile || out.agent !== undefined);
    }
  }

  #readUser(line: Json): void {
    if (line.isMeta === true || line.isCompactSummary === true) return;
    const { content } = asObject(line.message);
    const denied = line.toolDenialKind !== undefined || asObject(line.permissionDecision).decision === "reject";
    this.#sidechains.noteResults(this.#out, line, content);
    writeUserBlocks(this.#out, content, denied);
  }

  #readSystem(line: Json): void {
    if (line.subtype === "compact_boundary") this.#out.compaction();
    else if (line.subtype === "turn_duration") this.#out.turnEnd();
    else if (line.subtype === "api_error") {
      this.#out.note("error", asString(line.content) ?? `The model request failed: ${errorText(line.error)}`);
    }
  }

  #readBookkeeping(line: Json): void {
    switch (line.type) {
      case "summary":
        this.#summaries.set(line.leafUuid, asString(line.summary));
        if (this.#ownFile !== undefined && !this.#named) this.#title(asString(line.summary));
        break;
      case "custom-title":
        this.#named = true;
        this.#title(asString(line.customTitle));
        break;
      case "ai-title":
        if (!this.#named) this.#title(asString(line.aiTitle));
        break;
      case "cost-state":
        this.#readCost(asNumber(line.totalCostUSD));
        break;
      case "progress":
        this.#sidechains.noteProgress(this.#out, line);
    }
  }

  #readCost(total: number | undefined): void {
    if (total === undefined) return;
    if (this.#ownFile === undefined && this.#isFork) this.#inheritedCost = total;
    if (this.#ownFile !== false) return;
    this.#out.agent = undefined;
    this.#out.info({ cost: total < this.#inheritedCost ? total : total - this.#inheritedCost });
  }

  #title(title: string | undefined): void {
    this.#out.agent = undefined;
    if (this.#ownFile === undefined) this.#earlyTitle = title;
    else if (title) this.#out.info({ title });
  }
}
