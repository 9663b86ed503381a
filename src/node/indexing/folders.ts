import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { NEVER_TRACES, TRACE_NAME } from "../../live/names.ts";
import { InputError } from "../../trace/input-error.ts";
import { claudeFolder, codexFolder, copilotFolder, geminiFolder, homeOf } from "../input/agent-homes.ts";
import { DATABASE_NAME, isSqlite } from "../input/opencode-database.ts";
import { dataPath, errorCode, realPath } from "../store/files.ts";

/** A file or folder to follow. Paths have forward slashes. Patterns are tested on the part below it. */
export interface Root {
  path: string;
  /** The files in it that may be traces. */
  files: RegExp;
  /** Folders that hold none, and may be large. */
  skip: RegExp;
}

export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

function root(path: string, files = TRACE_NAME, skip = NEVER_TRACES): Root {
  return { path: withSlashes(realPath(resolve(path))), files, skip };
}

/** Where the harness writes its traces. */
export function harnessRoot(): Root {
  return root(dataPath("traces"));
}

/** Where agents and the task driver write. They need not exist yet. */
export function usualRoots(): Root[] {
  const { QWEN_RUNTIME_DIR, CLINE_DATA_DIR, PI_CODING_AGENT_SESSION_DIR } = process.env;
  return [
    root(join(claudeFolder(), "projects"), /\.jsonl$/),
    root(join(codexFolder(), "sessions")),
    root(join(codexFolder(), "archived_sessions")),
    root(join(geminiFolder(), "tmp"), /\/chats\/.*\.jsonl?$/, /^\/[^/]+\/(?!chats(\/|$))/),
    root(join(homeOf("XDG_DATA_HOME", ".local/share"), "opencode"), DATABASE_NAME, /./),
    root(join(copilotFolder(), "session-state"), /\/events\.jsonl$/, /^\/[^/]+\//),
    root(
      join(QWEN_RUNTIME_DIR || homeOf("QWEN_HOME", ".qwen"), "projects"),
      /\/(chats|subagents)\/.*\.jsonl$/,
      /^\/[^/]+\/(?!(chats|subagents)(\/|$))/,
    ),
    root(join(CLINE_DATA_DIR || join(homeOf("CLINE_DIR", ".cline"), "data"), "sessions"), /\.messages\.json$/),
    root(PI_CODING_AGENT_SESSION_DIR || join(homeOf("PI_CODING_AGENT_DIR", ".pi/agent"), "sessions"), /\.jsonl$/),
    root(
      join(homedir(), ".cursor/projects"),
      /\/agent-transcripts\/.*\.jsonl$/,
      /^\/[^/]+\/(?!agent-transcripts(\/|$))/,
    ),
    root(join(homedir(), ".mh/tasks"), /\/trace\/trace\.jsonl$/, /^\/[^/]+\/(?!trace$)/),
  ];
}

/** Whether one of a root's files is OpenCode's database. One that a person named is known by its content. */
export function isDatabase(name: string, { path }: Root): boolean {
  try {
    return DATABASE_NAME.test(name) || (name === path && isSqlite(name));
  } catch (error) {
    // Reading it as a trace meets the same fault, and reports it.
    if (errorCode(error)) return false;
    throw error;
  }
}

const TRACE_OR_DATABASE = new RegExp(`${TRACE_NAME.source}|${DATABASE_NAME.source}`, "i");

/** A PATH of the command line. A trace file may be named before its agent has started; anything else is a typo. */
export function namedRoot(path: string): Root {
  if (existsSync(path) || (TRACE_NAME.test(path) && existsSync(dirname(path)))) return root(path, TRACE_OR_DATABASE);
  throw new InputError(`${path}: no such file or directory`);
}

/** Whether a file, which may have gone, is one of a root's. */
export function isUnder(name: string, { path, files }: Omit<Root, "skip">): boolean {
  if (!name.startsWith(`${path}/`)) return name === path;
  return files.test(name.slice(path.length)) || (files.source === DATABASE_NAME.source && files.test(dirname(name)));
}

/** The paths that may be a root's traces. Links are not followed. `warn` hears of a folder that cannot be read. */
export function* filesOf(top: Root, warn: (folder: string, error: unknown) => void, below = ""): Generator<string> {
  try {
    for (const entry of readdirSync(top.path + below, { withFileTypes: true })) {
      const path = `${below}/${entry.name}`;
      if (entry.isDirectory() && !top.skip.test(path)) yield* filesOf(top, warn, path);
      else if (entry.isFile() && top.files.test(path)) yield top.path + path;
    }
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") yield top.path + below;
    else if (errorCode(error) !== "ENOENT") warn(top.path + below, error);
  }
}
