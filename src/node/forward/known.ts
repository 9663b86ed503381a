/** What the forwarder knows of a file, and which files it keeps in memory. */
import { Masker } from "../../masking/masker.ts";
import type { Head } from "../../session/head.ts";
import type { TraceEvent } from "../../trace/events.ts";
import type { Inherited } from "../../trace/source.ts";
import type { Outgoing } from "./sender.ts";
import type { FileLook, Tail } from "./tail.ts";

/** A session that has been quiet for this long leaves memory, and is read from its start if it goes on. */
const REST_AFTER_MS = 60 * 60_000;

/** Paths stay absolute, since the analysis reads one under `~` as a sign that the agent has left its project. */
const HOME = "/home/user";

export interface Known extends FileLook, Outgoing {
  name: string;
  head?: Head | undefined;
  inherited?: Inherited | undefined;
  /** It has been compared with its relatives in this run. */
  isCompared?: boolean;
  /** Its session's own file, and those of the sub-agents. */
  family?: Known[];
  awake?: Awake | undefined;
  /** The stamp up to which it has been dealt with. */
  done?: string | undefined;
  hadTurn?: boolean;
  problem?: string | undefined;
}

/** A file that is in memory, read up to `stamp`. */
export interface AwakeFile {
  tail: Tail;
  learn(event: TraceEvent): void;
  stamp?: string;
  warned: Set<string>;
}

/** A family that is in memory. One masker learns from all its files, since one may show a secret that another uses. */
export interface Awake {
  masker: Masker;
  files: Map<Known, AwakeFile>;
}

export const isQuiet = ({ modified }: Known): boolean => Date.now() - modified > REST_AFTER_MS;

/** A family keeps its masker when it gains or loses a file, so that no secret is forgotten. */
export function wake(family: readonly Known[]): Awake {
  const awake = family.find((known) => known.awake)?.awake ?? { masker: new Masker(HOME), files: new Map() };
  for (const known of family) {
    if (known.awake !== awake) known.awake?.files.delete(known);
    known.awake = awake;
  }
  return awake;
}

export function restIfQuiet(files: Iterable<Known>): void {
  for (const known of files) {
    if (!known.awake || !(known.family ?? [known]).every(isQuiet)) continue;
    known.awake.files.delete(known);
    known.awake = undefined;
  }
}
