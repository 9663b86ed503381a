import type { Undo } from "../trace/checkpoint.ts";
import type { TraceEvent } from "../trace/events.ts";
import type { ByteRange } from "../trace/records.ts";
import { baseName, type Source } from "../trace/source.ts";
import { type ReadOptions, TraceFile } from "../trace/trace-file.ts";
import { Recorder, type RecorderOptions } from "./recorder.ts";

/**
 * One file and the sessions in it. The same final bytes give the same results, however they arrived.
 *
 * @example
 * const analysis = new Analysis(blobSource(file.name, file), { keep: "steps" });
 * await analysis.readToEnd();
 * for (const recorder of analysis.sessions.values()) console.log(recorder.summary().incidents);
 */
export class Analysis {
  readonly sessions = new Map<string, Recorder>();
  readonly file: TraceFile;
  readonly #options: RecorderOptions;
  readonly #defaultId: string;
  /** Sessions that a `replay` reset and nothing has refilled: their steps turned out to be another session's. */
  readonly #emptied = new Set<string>();
  /** For each session of a source that rewrites its past, the moments that it can go back to. */
  readonly #checkpoints = new Map<string, Map<number, Undo>>();
  #latest: Recorder | undefined;

  constructor(source: Source, options: RecorderOptions) {
    this.#options = options;
    this.#defaultId = baseName(source.name);
    this.file = new TraceFile(source, (event, span) => this.#take(event, span), options.keep === "text");
  }

  /** Its source may yet take back some of what it has said. */
  get canRewind(): boolean {
    return this.#checkpoints.size > 0;
  }

  /** Reads what a growing source has gained. After a truncation or a rewrite, start a new Analysis instead. */
  async catchUp(options?: ReadOptions): Promise<void> {
    await this.file.catchUp(options);
    for (const id of this.#emptied) this.sessions.delete(id);
  }

  /** Reads a source that is complete. A trace that holds nothing yet is one session without steps. */
  async readToEnd(options?: ReadOptions): Promise<void> {
    await this.file.readToEnd(options);
    for (const id of this.#emptied) this.sessions.delete(id);
    const { format, source } = this.file;
    if (this.sessions.size === 0 && format && !source.inherited?.records) this.#start(this.#defaultId);
    if (!source.trial) return;
    const { aborted, ...trial } = source.trial;
    for (const recorder of this.sessions.values()) {
      recorder.take({ type: "info", ...trial });
      recorder.take({ type: "turn-end", final: true, aborted });
    }
  }

  #take(event: TraceEvent, span: ByteRange | undefined): void {
    const id = event.session ?? this.#defaultId;
    if (this.file.source.sessions?.includes(id) === false) return;
    if (event.type === "checkpoint") {
      const before = this.#checkpoints.get(id);
      const undo = this.sessions.get(id)!.checkpoint();
      this.#checkpoints.set(
        id,
        new Map(event.kept.map((at, place) => [at, place === event.kept.length - 1 ? undo : before!.get(at)!])),
      );
    } else if (event.type === "replay" && event.to !== undefined) this.#checkpoints.get(id)!.get(event.to)!();
    else if (event.type === "replay") {
      this.#checkpoints.delete(id);
      this.#start(id);
      this.#emptied.add(id);
      this.#latest = undefined;
    } else {
      if (this.#latest?.id !== id) {
        this.#latest = this.sessions.get(id) ?? this.#start(id);
        this.#emptied.delete(id);
      }
      this.#latest.take(event, span);
    }
  }

  #start(id: string): Recorder {
    const recorder = new Recorder(id, this.file, this.#options, this.sessions.get(id)?.opinions);
    recorder.version = (this.sessions.get(id)?.version ?? 0) + 1;
    this.sessions.set(id, recorder);
    return recorder;
  }
}
