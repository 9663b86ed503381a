import { createReadStream, existsSync, statSync } from "node:fs";
import { Analysis } from "../../session/analysis.ts";
import { messageOf } from "../../trace/input-error.ts";
import { namedRoot, type Root, usualRoots } from "../indexing/folders.ts";
import type { FollowedFile } from "../indexing/followed-file.ts";
import type { Follower } from "../indexing/follower.ts";
import { LOGS } from "../store/logs.ts";
import { databaseUrl } from "../store/open.ts";

/** What the command line asks to have followed. */
export interface Targets {
  roots: Root[];
  /** `-`, and named pipes such as those of `<(command)`. */
  pipes: string[];
  named: boolean;
}

export function targetsOf(paths: readonly string[]): Targets {
  const pipes = [...new Set(paths)].filter((path) => path === "-" || (existsSync(path) && statSync(path).isFIFO()));
  const named = paths.length > 0;
  // A shared database gets only what the user names.
  const isUsual = !named && databaseUrl() === undefined;
  return { roots: isUsual ? usualRoots() : paths.filter((path) => !pipes.includes(path)).map(namedRoot), pipes, named };
}

const nameOf = (pipe: string): string => (pipe === "-" ? "standard input" : pipe);

export function namesOf({ roots, pipes }: Targets): string[] {
  const names = [...roots.map(({ path }) => path), ...pipes.map(nameOf)];
  return databaseUrl() === undefined ? names : [...names, "what is sent to any node of the database"];
}

/** For the terminal. Few people use every agent, so the usual folders are named only if they exist. */
export function describeTargets(targets: Targets): string {
  const present = targets.roots.filter(({ path }) => targets.named || existsSync(path));
  if (present.length === targets.roots.length) return namesOf(targets).join(", ");
  if (present.length === 0) return "the usual agent folders, none of which exists yet";
  return `${present.map(({ path }) => path).join(", ")}, and other agents' folders once they exist`;
}

/** Copies a pipe to a log and follows that, since the page reads a session's bytes more than once. */
async function followPipe(pipe: string, label: string, follower: Follower): Promise<FollowedFile> {
  const log = `${LOGS}pushed/${label}-${new Date().toISOString().replaceAll(":", "-")}.jsonl`;
  for await (const chunk of pipe === "-" ? process.stdin : createReadStream(pipe)) {
    await follower.store.write((writer) => writer.append(log, chunk, Date.now()));
    await follower.refresh(log);
  }
  return follower.refresh(log);
}

/** The follower treats unknown content as unfinished. Reading the file as complete gives the error that explains it. */
async function whyEmpty(file: FollowedFile): Promise<string | undefined> {
  const source = { name: file.name, read: (offset: number, length: number) => file.range(offset, length) };
  const analysis = new Analysis(source, { keep: "summary" });
  // A session that is there and not on the wall has been forgotten.
  const described = (): string =>
    [...analysis.sessions.values()].some(({ version }) => version > 1)
      ? "its session was forgotten"
      : "it holds no session so far";
  return analysis.readToEnd().then(described, messageOf);
}

/** Follows the pipes, and warns of a pipe or a named file that gives no session. */
export function followTargets({ roots, pipes, named }: Targets, follower: Follower, scanned: Promise<void>): void {
  const warn = (message: string): boolean => follower.emit("warning", message);
  const warnIfEmpty = async (name: string, file: FollowedFile | undefined): Promise<void> => {
    if (!file?.checkpoint?.size || file.sessions.size > 0 || (await follower.store.partIds(file.name)).size > 0) return;
    warn(`${name}: ${file.problem ?? (await whyEmpty(file))}`);
  };
  for (const { path } of named ? roots : []) {
    if (!existsSync(path)) warn(`${path} does not exist yet. Waiting for it.`);
    else void scanned.then(() => follower.idle()).then(() => warnIfEmpty(path, follower.files.get(path)));
  }
  for (const [at, pipe] of pipes.entries()) {
    followPipe(pipe, pipe === "-" ? "stdin" : `pipe-${at + 1}`, follower).then(
      (file) => warnIfEmpty(nameOf(pipe), file),
      (error) => warn(`${nameOf(pipe)} is no longer followed: ${messageOf(error)}`),
    );
  }
}
