import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { HTTPException } from "hono/http-exception";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { MAX_NESTING, nestsTooDeeply } from "../../trace/limits.ts";

const MIB = 1024 * 1024;
/** Before and after decompression: the size that the OTLP specification suggests. */
const LARGEST_PUSH = 64 * MIB;
/** For requests that carry a form's worth of text rather than a trace. */
export const LARGEST_REQUEST = MIB;

const MOST_NEW_SESSIONS = 20_000;

/** A token bucket. It holds ten seconds' worth, so that bursts pass and floods do not. */
export class RateLimit {
  readonly #perSecond: number;
  readonly #what: string;
  #left = Number.POSITIVE_INFINITY;
  #at = 0;

  constructor(perSecond: number, what: string) {
    this.#perSecond = perSecond;
    this.#what = what;
  }

  /** Takes `count` from the bucket, or refuses the request with 429. A large request passes, and leaves a debt. */
  take(count = 1): void {
    const [now, full] = [performance.now(), 10 * this.#perSecond];
    this.#left = Math.min(full, this.#left + ((now - this.#at) / 1000) * this.#perSecond);
    this.#at = now;
    if (count > 0 && this.#left < 1) {
      throw new HTTPException(429, { message: `More than ${this.#perSecond} ${this.#what} a second. Slow down.` });
    }
    this.#left = Math.max(-full, this.#left - count);
  }
}

export type PushRates = Record<"requests" | "hooks" | "sessions", RateLimit>;

/** Hooks have a bucket of their own, so that a flood without the token cannot switch the guard off. */
export function pushRates(): PushRates {
  return {
    requests: new RateLimit(20_000, "pushes"),
    hooks: new RateLimit(5000, "hooks"),
    sessions: new RateLimit(100, "new sessions"),
  };
}

/** Lets a request begin so many sessions, or refuses it. */
export function admit(rates: PushRates, sessions: number): void {
  if (sessions > MOST_NEW_SESSIONS) {
    const message = `A request may begin at most ${MOST_NEW_SESSIONS} sessions. Send it in smaller parts.`;
    throw new HTTPException(413, { message });
  }
  rates.sessions.take(sessions);
}

/** A record that the readers would stop at must never reach a session's file. */
export function refuseDeep(value: unknown, what: string): void {
  if (nestsTooDeeply(value)) throw new InputError(`${what} nests past ${MAX_NESTING} levels. Nothing was stored.`);
}

export function tooLarge(limit: number): HTTPException {
  return new HTTPException(413, { message: `The body is over ${limit / MIB} MiB. Send it in smaller parts.` });
}

/** A pushed body, decompressed. It is read from the socket itself: building a `Request` costs more than a step. */
export async function readPush(request: IncomingMessage): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > LARGEST_PUSH) throw tooLarge(LARGEST_PUSH);
  const body = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LARGEST_PUSH) chunks.push(chunk);
      else reject(tooLarge(LARGEST_PUSH));
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new HTTPException(400, { message: "The request was cut off." })));
  });
  const encoding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (encoding === "identity") return body;
  if (encoding !== "gzip") throw new HTTPException(415, { message: `Use gzip or no compression, not ${encoding}.` });
  try {
    return await promisify(gunzip)(body, { maxOutputLength: LARGEST_PUSH });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(LARGEST_PUSH);
    throw new HTTPException(400, { message: `The body is not gzip: ${messageOf(error)}.` });
  }
}
