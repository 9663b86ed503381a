import { InputError } from "../../trace/input-error.ts";
import { LOGS, logName } from "../store/logs.ts";
import type { AgentAdapter } from "./adapter.ts";
import { claude } from "./claude/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { copilot } from "./copilot/adapter.ts";
import { gemini } from "./gemini/adapter.ts";
import { opencode } from "./opencode/adapter.ts";

/** The agents that can be hooked. */
export const AGENTS: readonly AgentAdapter[] = [claude, codex, gemini, opencode, copilot];

export function agentNamed(name: string = claude.name): AgentAdapter {
  const adapter = AGENTS.find((known) => known.name === name);
  if (adapter) return adapter;
  throw new InputError(`There is no agent "${name}". There are: ${AGENTS.map((known) => known.name).join(", ")}.`);
}

/** Claude Code's hook logs are in `hooks/`, and any other agent's in `hooks/NAME/`. */
export function hookLogOf(adapter: AgentAdapter, session: string): string {
  return logName("hooks", session, adapter === claude ? undefined : `hooks/${adapter.name}`);
}

export function hookedAgentOf(log: string): AgentAdapter {
  return AGENTS.find(({ name }) => log.startsWith(`${LOGS}hooks/${name}/`)) ?? claude;
}
