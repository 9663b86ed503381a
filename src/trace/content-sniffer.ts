import { InputError } from "./input-error.ts";
import { HeldBytes, type RecordSink, RecordSplitter } from "./records.ts";
import { concatenate } from "./source.ts";

/** OTLP in protobuf starts with 0x0a, which is also a newline. Unlike text, it has a control byte within this many. */
const TELLING_BYTES = 256;
const NEWLINE = 0x0a;
const ESCAPE = 0x1b;
const SQLITE = new TextEncoder().encode("SQLite format 3\0");

const isControl = (byte: number): boolean => byte < 0x09 || (byte > 0x0d && byte < ESCAPE);

/** A file's decompressed bytes on their way to records: JSON text or, rarely, OTLP in protobuf. */
export class ContentSniffer {
  readonly splitter: RecordSplitter;
  readonly #sink: RecordSink;
  #head: Uint8Array | undefined = new Uint8Array(0);
  #protobuf: HeldBytes | undefined;

  constructor(sink: RecordSink) {
    this.#sink = sink;
    this.splitter = new RecordSplitter(sink);
  }

  push(bytes: Uint8Array): void {
    if (this.#head) {
      this.#head = this.#head.length > 0 ? concatenate([this.#head, bytes]) : bytes;
      if (this.#head.length >= TELLING_BYTES) this.#decide(this.#head);
    } else if (this.#protobuf) this.#protobuf.add(bytes);
    else this.splitter.push(bytes);
  }

  /** No more bytes for now or, if `ended`, at all. */
  async settle(ended: boolean): Promise<void> {
    if (this.#head?.length) this.#decide(this.#head);
    if (!this.#protobuf) {
      if (ended) this.splitter.end();
      else this.splitter.pause();
      return;
    }
    const { decodeOtlp } = await import("./formats/otlp-protobuf.ts");
    const bytes = this.#protobuf.release();
    let request: unknown;
    try {
      request = decodeOtlp(bytes);
    } catch (error) {
      if (ended) throw error;
      this.#protobuf.add(bytes);
      return;
    }
    this.#sink.record(request, 1, undefined);
  }

  #decide(head: Uint8Array): void {
    this.#head = undefined;
    if (SQLITE.every((byte, at) => head[at] === byte)) {
      throw new InputError(
        "it is a SQLite database. If it is OpenCode's, give its path to `driftwatch`, or open what `opencode export` prints",
      );
    }
    if (head[0] === NEWLINE && head.subarray(0, TELLING_BYTES).some(isControl)) {
      this.#protobuf = new HeldBytes(() => "the protobuf message");
    }
    this.push(head);
  }
}
