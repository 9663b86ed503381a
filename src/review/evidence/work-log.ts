import { receiptOf } from "../../facts/details.ts";
import type { Command, Effect, FileUse, Result, Step } from "../../facts/facts.ts";
import { baseOf, changesWork, isCodeFile, isTestFile } from "../../facts/paths.ts";
import { looksAtRepository, mayBeDoneAnyway, mayShip } from "../../facts/programs/git-traits.ts";
import {
  changesUnnamedFiles,
  killsProcess,
  mayDoAnything,
  mayGenerateFiles,
  putsCopyAside,
  runnerOf,
} from "../../facts/programs/traits.ts";
import { clip } from "../../trace/clip.ts";
import { type ChangedFile, type CommandRun, type EffectRun, keepLast, MOST, overlap, spell } from "./ledger.ts";

export const missed = ({ result }: { result: Result }): boolean => result === "failed" || result === "not-run";

/** A path that a variable, a pattern or a masker hides may be that of any file. */
const HIDDEN_PATH = /[$*]|REDACTED|\[masked/;

/**
 * After this many steps a failure is no longer evidence, since any of them may have settled it in a way that the review
 * does not recognise. No correct finding in the measured sessions looks back further.
 */
export const LONG_AGO = 30;

/** Files go by their base name, since words, tools and shell lines each spell the folders differently. */
const keyOf = (path: string): string => baseOf(path).toLowerCase();

function runOf({ number, name, path = "" }: Step, { words }: Command, result: Result): CommandRun {
  return { step: number, command: spell(words.length > 0 ? words : [name, baseOf(path)]), result };
}

/** What the agent has changed, in files and in the world. Its numbers are steps, and 0 means never. */
export class WorkLog {
  /** The turn's first and last step. */
  from = 0;
  to = 0;
  /** The session's last step. */
  last = 0;
  files = new Map<string, ChangedFile>();
  effects: EffectRun[] = [];
  /** The turn's calls of tools that change the world, by the tool's name. */
  tools = new Map<string, CommandRun>();
  /** The turn's latest edit or effect, if it did not go through. */
  lastMiss: CommandRun | undefined;
  /** The turn's latest piece of work, if it was more than a look and ended in a failure. */
  lastFailure: CommandRun | undefined;
  /** The files whose last change in this turn did not go through. */
  readonly unwritten = new Set<string>();
  refusedInTurn = false;
  readonly lastEffects = new Map<Effect, EffectRun>();
  /** The last step at which each effect went through. */
  readonly succeeded = new Map<Effect, number>();
  /** The last change to any file, to code, and to code other than tests. */
  lastChange = 0;
  lastEdit = 0;
  lastFix = 0;
  /** The last step that did more than look, that put a copy aside, and that looked at the repository. */
  lastAct = 0;
  lastCopy = 0;
  lastLook = 0;
  /** The last step that may have changed files without naming them. */
  unnamed = 0;
  /** The last step that may have done anything: a sub-agent, a script, an unknown tool, or the person. */
  unseen = 0;
  /** The last step that may have committed, pushed or shipped the work without showing it. */
  shipped = 0;
  delegated = 0;
  /** The last step that came back before its command had ended. */
  private running = 0;
  /** The program whose tests failed last, if it counted them. */
  private failedIn: string | undefined;
  /** What the agent made itself, as against what it found, and its latest try at changing it. */
  private paths = new Map<string, { made: boolean | undefined; first: number; attempt: CommandRun | undefined }>();

  /** The entries of `paths` never change, so they are shared: cloning thousands would slow a long live session. */
  copyFrom(other: WorkLog): void {
    Object.assign(this, structuredClone({ ...other, paths: undefined }), { paths: new Map(other.paths) });
  }

  /** Whether the agent made this path, or a folder above it. */
  made(path: string): boolean {
    return path
      .toLowerCase()
      .split("/")
      .some((part) => this.paths.get(part)?.made);
  }

  lastWrite(path: string): CommandRun | undefined {
    return this.paths.get(keyOf(path))?.attempt;
  }

  /** The step of its first try at changing a file; Infinity if there was none. */
  firstWrite(path: string): number {
    return this.paths.get(keyOf(path))?.first ?? Infinity;
  }

  touched(path: string): boolean {
    return (
      this.lastWrite(path) !== undefined ||
      this.made(path) ||
      [...this.files.keys()].some((file) => overlap(file, path))
    );
  }

  inTurn(step: number): boolean {
    return this.from > 0 && step >= this.from;
  }

  /** Whether so much may have happened since a step that the step proves nothing about the present. */
  outdates(step: number): boolean {
    return this.unseen > step || this.last - step > LONG_AGO;
  }

  see(step: Step): void {
    const { number, role, lane } = step;
    this.from = Math.min(this.from || number, number);
    this.to = Math.max(this.to, number);
    this.last = Math.max(this.last, number);
    if (role !== "plan" && role !== "finish") this.lastFailure = undefined;
    if (role === "delegate") this.unseen = this.unnamed = this.delegated = number;
    if (role === "wait") this.#await(step);
    if (role !== "work") return;
    if (step.result === "pending") this.running = number;
    this.refusedInTurn ||= step.result === "not-run";
    if (lane !== "look" && step.result !== "failed" && step.result !== "not-run") this.lastAct = number;
    let at = 0;
    for (const command of step.commands) {
      const result = step.results[at++] ?? step.result;
      this.#noteFiles(step, command, result);
      if (command.lane !== "look") this.#command(step, command, result);
      else if (looksAtRepository(command)) this.lastLook = number;
    }
    for (const { kind, result, reported, command } of step.checks)
      if (kind === "test")
        this.failedIn = result === "failed" && reported ? runnerOf(step.commands[command]!) : undefined;
    if (lane === "change") for (const file of step.files) if (changesWork(file)) this.#change(file, number);
  }

  endTurn(): void {
    this.from = this.to = 0;
    this.files = new Map();
    this.effects = [];
    this.tools = new Map();
    this.unwritten.clear();
    this.lastMiss = this.lastFailure = undefined;
    this.refusedInTurn = false;
  }

  /** A wait ends the effects that were left running last. It may be for another job, so a failure proves nothing. */
  #await({ result, output }: Step): void {
    if (result === "pending") return;
    for (const run of this.effects) {
      if (run.result !== "pending") continue;
      const receipt = receiptOf(run.effect, output);
      if (!receipt && run.step !== this.running) continue;
      const ended = { ...run, receipt, result: receipt || result === "passed" ? "passed" : "unknown" } as const;
      this.effects = this.effects.map((each) => (each === run ? ended : each));
      if (this.lastEffects.get(run.effect) === run) this.lastEffects.set(run.effect, ended);
    }
  }

  #noteFiles(step: Step, command: Command, result: Result): void {
    let attempt: CommandRun | undefined;
    for (const { action, path, place } of command.files) {
      const key = keyOf(path);
      const known = this.paths.get(key);
      if (action === "read" || action === "restore") {
        if (!known && result !== "failed")
          this.paths.set(clip(key, key.length), { made: false, first: Infinity, attempt: undefined });
      } else if (path !== ".") {
        const made = known?.made ?? (result === "not-run" ? undefined : action === "write");
        const first = Math.min(known?.first ?? Infinity, step.number);
        attempt ??= runOf(step, command, result);
        this.paths.set(known ? key : clip(key, key.length), { made, first, attempt });
        if (!missed({ result })) this.unwritten.delete(key);
        else if (this.unwritten.size < MOST.files) this.unwritten.add(key);
        if (place !== "scratch" && HIDDEN_PATH.test(path)) this.unnamed = step.number;
      }
    }
    // The older half is forgotten at once, since deleting from the front of a Map one by one is slow.
    if (this.paths.size > MOST.paths) this.paths = new Map([...this.paths].slice(-MOST.paths / 2));
  }

  #command(step: Step, command: Command, result: Result): void {
    const { words, effect, manner, lane } = command;
    const { number } = step;
    const isTool = !words[0];
    if (!missed({ result }) && mayShip(command)) this.shipped = number;
    if (effect) {
      const run = {
        ...runOf(step, command, result),
        effect,
        receipt: missed({ result }) ? undefined : receiptOf(effect, step.output),
      };
      if (result === "failed" && mayBeDoneAnyway(command, step)) run.result = result = "unknown";
      keepLast(this.effects, run, MOST.effects);
      this.lastEffects.set(effect, run);
      if (!missed(run)) this.succeeded.set(effect, number);
      // What an unknown program does is only guessed from its words.
      if (manner === "opaque" && effect === "record" && !missed(run)) this.unseen = this.unnamed = number;
      if (isTool && (this.tools.size < MOST.effects || this.tools.has(step.name))) this.tools.set(step.name, run);
    } else if (result !== "not-run") {
      if (mayDoAnything(command) && (result !== "failed" || lane === "other")) {
        // Another task of that program would have shown the tests' summary, had it run them.
        const ranNoTests = runnerOf(command) === this.failedIn && command.flow.shown === "all" && step.output !== "";
        if (ranNoTests && result === "passed" && step.checks.length === 0) this.shipped = this.unnamed = number;
        else this.unseen = number;
      }
      const namesNone = result !== "failed" && changesUnnamedFiles(command);
      if (namesNone || mayGenerateFiles(command) || this.unseen === number) this.unnamed = number;
      if (putsCopyAside(command)) this.lastCopy = number;
    }
    const miss = missed({ result }) ? runOf(step, command, result) : undefined;
    this.lastFailure = miss && !killsProcess(command) ? (this.lastFailure ?? miss) : undefined;
    if (effect || lane === "change") this.lastMiss = effect || isTool ? miss : undefined;
  }

  #change({ path, action }: FileUse, step: number): void {
    this.lastChange = step;
    if (action !== "delete" && action !== "restore" && isCodeFile(path)) {
      this.lastEdit = step;
      if (!isTestFile(path)) this.lastFix = step;
    }
    const file = this.files.get(path);
    // What was taken back, or made and removed again, is no change.
    if (action === "restore" || (action === "delete" && file && this.made(path))) {
      for (const other of this.files.keys()) if (overlap(other, path)) this.files.delete(other);
    } else if (file) {
      if (file.steps.at(-1) !== step) keepLast(file.steps, step, MOST.editsOfFile);
      file.deleted = action === "delete";
    } else if (path !== "." && this.files.size < MOST.files) {
      const own = clip(path, path.length);
      this.files.set(own, { path: own, deleted: action === "delete", steps: [step] });
    }
  }
}
