import type { HookMode, Overrun, Steering } from "../monitor/steering.ts";
import type { Inherited, KeptOpinion } from "../trace/source.ts";

/** What a person can see of the hooks of a session. */
export interface HookStatus extends Steering {
  /** The program: "Claude Code". */
  agent: string;
  /** Unknown until the first hook after a restart. */
  mode: HookMode | undefined;
  /** Whether its hooks still fire, so that a note or a stop can reach it. */
  live: boolean;
  /** A stop ends its turn. Otherwise a stop denies each call, and tells the model to end its turn. */
  halts: boolean;
}

/** A file that the server follows. Its address changes whenever it has to be read again from the start. */
export interface ServedFile {
  name: string;
  url: string;
  /** The ids of this session and its sub-agents in the file, which may hold hundreds of others. */
  sessions: string[];
  inherited?: Inherited | undefined;
  /** The session's folder, for a format that names it only beside the file. */
  cwd?: string | undefined;
  /** Those on its sessions that are kept apart from it, if there are any. */
  opinions?: KeptOpinion[] | undefined;
}

/** What is known of a live session beyond its trace. Only the server gives more than `by`. */
export interface Following {
  /** The server, the page (a picked file or folder), or the page's replay of a sample. */
  by: "server" | "picked" | "replay";
  /** The session's own file first. There are none if its transcript has gone, and only its digest is left. */
  files?: ServedFile[];
  /** Fingerprints of its open incidents that a person has called harmless. */
  tolerated?: string[];
  overrun?: Overrun | undefined;
  hooks?: HookStatus | undefined;
  /** When its last hook came, also after it has ended. */
  hookedAt?: number | undefined;
}
