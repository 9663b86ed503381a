import { asList, asObject, asString, type Json } from "../json.ts";
import { idOf, textOf } from "./content.ts";
import type { EventWriter } from "./writer.ts";

interface Launch {
  prompt: string | undefined;
  title: string | undefined;
}

/** Works out which call started which sub-agent of a Claude Code session, and whose each sidechain line is. */
export class Sidechains {
  /** Calls of the sub-agent tool that have neither an agent nor a result yet. */
  readonly #launches = new Map<string, Launch>();
  readonly #owners = new Map<unknown, string>();
  /** Parents of lines that are not messages. Such a line can be written before its parent. */
  readonly #parents = new Map<unknown, unknown>();
  #latest = "sidechain";

  noteCalls(content: unknown): void {
    for (const item of asList(content)) {
      const { name, id, input } = asObject(item);
      if (name !== "Task" && name !== "Agent") continue;
      const { prompt, description } = asObject(input);
      this.#launches.set(idOf(id), { prompt: asString(prompt), title: asString(description) });
    }
  }

  /** From 2.0 the sub-agent has a file of its own, and the launching call's result names it. */
  noteResults(out: EventWriter, line: Json, content: unknown): void {
    if (this.#launches.size === 0) return;
    for (const item of asList(content)) {
      const launchedBy = idOf(asObject(item).tool_use_id);
      const launch = this.#launches.get(launchedBy);
      const agent = launch && asString(asObject(line.toolUseResult).agentId);
      if (agent) out.info({ launchedBy, title: launch.title }, agent);
      this.#launches.delete(launchedBy);
    }
  }

  /** A running sub-agent shows in its parent's file only through progress lines. */
  noteProgress(out: EventWriter, line: Json): void {
    const launchedBy = idOf(line.parentToolUseID);
    const launch = this.#launches.get(launchedBy);
    const agent = launch && asString(asObject(line.data).agentId);
    if (!agent) return;
    out.info({ launchedBy, title: launch.title }, agent);
    this.#launches.delete(launchedBy);
  }

  /** In 1.x, sub-agents are interleaved in the session's file and only the chain of parents tells them apart. */
  ownerOf(out: EventWriter, line: Json): string {
    if (line.message === undefined) {
      this.#parents.set(line.uuid, line.parentUuid ?? line.logicalParentUuid);
      return this.#latest;
    }
    this.#latest = line.parentUuid ? this.#inherit(line.parentUuid) : this.#start(out, line);
    this.#owners.set(line.uuid, this.#latest);
    return this.#latest;
  }

  #inherit(parent: unknown): string {
    let uuid = parent;
    // Dropping each link as it is followed ends a cycle, and the shortcut keeps a long chain from being walked twice.
    while (this.#parents.has(uuid)) {
      const next = this.#parents.get(uuid);
      this.#parents.delete(uuid);
      uuid = next;
    }
    const owner = this.#owners.get(uuid) ?? this.#latest;
    this.#owners.set(parent, owner);
    return owner;
  }

  #start(out: EventWriter, line: Json): string {
    const agent = asString(line.agentId) ?? idOf(line.uuid);
    const brief = textOf(asObject(line.message).content);
    for (const [launchedBy, { prompt, title }] of this.#launches) {
      if (prompt !== brief) continue;
      out.info({ launchedBy, title }, agent);
      this.#launches.delete(launchedBy);
      break;
    }
    return agent;
  }
}
