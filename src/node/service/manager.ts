import { spawnSync } from "node:child_process";
import { InputError, messageOf } from "../../trace/input-error.ts";

/** A program that the system is to keep running. */
export interface Service {
  name: string;
  command: string[];
  folder: string;
  environment: [name: string, value: string][];
}

/** A system's own way to keep a user's programs running. Standard output is dropped, since it shows the token. */
export interface Manager {
  fileOf(name: string): string;
  textOf(service: Service): string;
  /** Starts it now and at every login. One that is running starts again. */
  start(name: string): Promise<void>;
  /** Stops it for good, and has its file removed. */
  stop(name: string, removeFile: () => void): void;
  /** Tells a person where its messages go. */
  logOf(name: string): string;
}

/** Runs a manager's program. Gives what went wrong, if anything did. */
export function attempt(program: string, ...args: string[]): string | undefined {
  const { error, status, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (status === 0) return undefined;
  return `\`${[program, ...args].join(" ")}\` failed: ${error ? messageOf(error) : stderr.trim()}`;
}

export function run(program: string, ...args: string[]): void {
  const problem = attempt(program, ...args);
  if (problem) throw new InputError(problem);
}
