/** For each agent: whether it is on this machine, and whether its hooks are installed, trusted and firing. */

import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { SessionSummary } from "../../session/session.ts";
import { asList, asObject, tryParse } from "../../trace/json.ts";
import { LOOPBACK, originOf } from "../server/address.ts";
import { lastingTokens, ownerAccess } from "../server/token.ts";
import { dataPath, isInside, readText, realPath } from "../store/files.ts";
import type { AgentAdapter, Obstacle } from "./adapter.ts";
import { AGENTS } from "./agents.ts";
import { type HookFindings, hooksOfAgent, type InstalledHooks } from "./installed.ts";

export interface AgentHealth extends HookFindings {
  agent: string;
  label: string;
  /** Its program on the PATH, and the folder of its settings. It is `found` if there is either. */
  found: boolean;
  program: string | null;
  home: string | null;
  installed: boolean;
  /** Null where there are no hooks. */
  trusted: boolean | null;
  /** Null until a session has shown it. */
  firing: boolean | null;
  lastHookAt: number | null;
}

interface Sighting {
  startedAt: number;
  sessions: SessionSummary[];
}

const PATIENCE_MS = 5000;

function programNamed(name: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(existsSync);
}

async function askServer(port: number): Promise<Sighting | Obstacle> {
  const headers = { Authorization: `Bearer ${(await ownerAccess()).tokens.person}` };
  const get = async (path: string): Promise<string | undefined> => {
    const response = await fetch(originOf(LOOPBACK, port) + path, {
      headers,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return response.ok ? response.text() : undefined;
  };
  const answers = await Promise.all([get("/metrics"), get("/api/sessions?limit=500")]).catch(() => undefined);
  const started = /^process_start_time_seconds (.+)/m.exec(answers?.[0] ?? "")?.[1];
  if (started !== undefined) {
    const sessions = asList(asObject(tryParse(answers?.[1] ?? "")).sessions) as SessionSummary[];
    return { startedAt: Number(started) * 1000, sessions };
  }
  const text = answers
    ? `The server on port ${port} is not this user's present Driftwatch. Restart it, or install again with --port.`
    : `Driftwatch does not answer on port ${port}, so there is no advice. Any rules still hold. Start \`driftwatch --port ${port}\`.`;
  return { kind: "no-server", text };
}

/** The token is in the settings file itself, or in the file from which the relay and the shell's profile read it. */
async function hasPresentToken({ file }: InstalledHooks): Promise<boolean> {
  const [text = "", { hook }] = [readText(file), await lastingTokens()];
  return /Bearer [0-9a-f]{64}/.test(text) ? text.includes(hook) : readText(dataPath("hook-token"))?.trim() === hook;
}

/** The agent's latest session that these hooks should have reported. */
function latestSession(
  adapter: AgentAdapter,
  hooks: InstalledHooks,
  project: string,
  seen: Sighting,
): SessionSummary | undefined {
  const isOurs = ({ format, cwd, following }: SessionSummary): boolean =>
    (format === adapter.transcript || following?.hooks?.agent === adapter.label) &&
    (hooks.scope === "user" || (cwd !== undefined && isInside(realPath(cwd), project)));
  // Some agents begin a transcript at their start, when no hook is due yet.
  const isTelling = ({ following, steps, startedAt = 0 }: SessionSummary): boolean =>
    following?.hookedAt === undefined
      ? steps > 0 && startedAt > Math.max(hooks.changedAt, seen.startedAt)
      : following.hookedAt > hooks.changedAt;
  return seen.sessions
    .filter((session) => isTelling(session) && isOurs(session))
    .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))[0];
}

async function examine(adapter: AgentAdapter, project: string): Promise<AgentHealth> {
  const { name: agent, label } = adapter;
  const [program = null, folder] = [programNamed(agent), (await adapter.setup()).home()];
  const home = existsSync(folder) ? folder : null;
  const { hooks, problems } = await hooksOfAgent(agent, project);
  const reporting = hooks.findLast(({ port }) => port !== null);
  let latest: SessionSummary | undefined;
  if (reporting) {
    if (!(await hasPresentToken(reporting))) {
      problems.push({ kind: "broken", text: "The hooks' token is no longer valid. Install them again." });
    }
    const seen = await askServer(reporting.port!);
    if ("kind" in seen) problems.push(seen);
    else latest = latestSession(adapter, reporting, project, seen);
  }
  const lastHookAt = latest?.following?.hookedAt ?? null;
  if (latest && lastHookAt === null && problems.length === 0) {
    const text = `No hook came from the latest session, in ${latest.cwd}. Start a new one; if that stays silent, see whether ${label} lists the hooks or was started with them off.`;
    problems.push({ kind: "silent", text });
  }
  const installed = hooks.length > 0;
  return {
    agent,
    label,
    found: program !== null || home !== null,
    program,
    home,
    installed,
    trusted: installed ? !problems.some(({ kind }) => kind === "untrusted") : null,
    firing: latest ? lastHookAt !== null : null,
    lastHookAt,
    hooks,
    problems,
  };
}

export function examineAgents(project: string): Promise<AgentHealth[]> {
  return Promise.all(AGENTS.map((adapter) => examine(adapter, realPath(resolve(project)))));
}
