import type { ForwardedFile, Position } from "../../live/forwarding.ts";
import { type Masker, maskText } from "../../masking/masker.ts";
import type { TraceEvent } from "../../trace/events.ts";
import { EVENT_FIELDS, type FieldKind } from "../../trace/formats/forwarded.ts";
import type { Json } from "../../trace/json.ts";
import type { Identity } from "./identity.ts";
import type { Gain } from "./tail.ts";
import type { Uplink } from "./uplink.ts";

/** Under the 1 MB that proxies take by default, even if it does not compress. */
const BATCH_CHARACTERS = 256 * 1024;

/** The position of a file of which nothing has been sent. */
const START: Position = { version: 1, count: 0, hash: "start" };

/** One file, and the server's position in it. */
export interface Outgoing {
  file: ForwardedFile;
  position: Position | null;
}

/** Masks events and sends them. */
export class Sender {
  /** How many events the server has taken. */
  sent = 0;
  readonly #link: Uplink;
  readonly #identity: Identity;

  constructor(link: Uplink, identity: Identity) {
    this.#link = link;
    this.#identity = identity;
  }

  /** False if the server's position turned out to be another. `outgoing` then has it, and the file must be read anew. */
  async send(
    outgoing: Outgoing,
    gain: Gain,
    masker: Masker,
    { modified, stamp, inherited }: Pick<Position, "stamp" | "inherited"> & { modified: number },
  ): Promise<boolean> {
    const { events, fromStart, format, warnings } = gain;
    const held = outgoing.position;
    const isHeld = (): boolean => events.slice(0, held!.count).reduce(this.#after, START).hash === held!.hash;
    let position = held && (!fromStart || isHeld()) ? held : START;
    let at = fromStart ? position.count : 0;
    // A file that is found whole may be a fresh copy of old work, which must not look as if it were happening now.
    const stated = fromStart ? events.findLast(({ time }) => time !== undefined)?.time : undefined;
    const changedAt = Math.min(modified, stated ?? modified);
    do {
      const replaces = position === START;
      const masked: Json[] = [];
      for (let size = 0; at < events.length && size < BATCH_CHARACTERS; at++) {
        masked.push(this.#masked(events[at]!, masker));
        size += JSON.stringify(masked.at(-1)).length;
        position = this.#after(position, events[at]!);
      }
      const isLast = at === events.length;
      // They are no part of the position, since they are worded anew as a file grows.
      if (isLast) masked.push(...warnings.map((warning) => this.#masked({ type: "info", warning }, masker)));
      const to = { ...position, stamp: isLast ? stamp : undefined, inherited };
      const from = outgoing.position?.hash ?? null;
      outgoing.position = await this.#link.send(
        { ...outgoing.file, format, from, to, replaces, events: masked },
        changedAt,
      );
      if (outgoing.position?.hash !== to.hash) return false;
      this.sent += masked.length;
    } while (at < events.length);
    return true;
  }

  readonly #after = ({ count, hash }: Position, event: TraceEvent): Position => ({
    version: 1,
    count: count + 1,
    hash: this.#identity.hash(hash + JSON.stringify(event)),
  });

  #masked(event: TraceEvent, masker: Masker): Json {
    const masked: Json = { type: event.type };
    for (const [name, kind] of Object.entries<FieldKind>(EVENT_FIELDS[event.type])) {
      const value = (event as unknown as Json)[name];
      if (value === undefined) continue;
      if (kind === "id")
        masked[name] = maskText(value as string) === value ? value : this.#identity.hash(`id ${value}`);
      else masked[name] = kind === "text" || kind === "json" ? masker.deep(value) : value;
    }
    return masked;
  }
}
