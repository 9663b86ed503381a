import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { type ForwardedBatch, type ForwardedFile, MOST_FILES_ASKED, type Position } from "../../live/forwarding.ts";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { asObject, asString, type Json, tryParse } from "../../trace/json.ts";

const TIMEOUT_MS = 60_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/** The server will take nothing from this machine, so there is no use in going on. */
export class Rejected extends InputError {}

export interface UplinkOptions {
  origin: string;
  token: string | undefined;
  /** How long an outage may last. */
  patienceMs: number;
  say(message: string): void;
}

/** The way to the server. Each request is repeated until it is answered, which the server makes harmless. */
export class Uplink {
  readonly #options: UplinkOptions;

  constructor(options: UplinkOptions) {
    this.#options = options;
  }

  /** With no files it still asks once, which tries the address and the token. */
  async positions(files: readonly ForwardedFile[]): Promise<(Position | null)[]> {
    const found: (Position | null)[] = [];
    do {
      const some = files.slice(found.length, found.length + MOST_FILES_ASKED);
      const { positions } = await this.#post("/api/forward/positions", { files: some });
      found.push(...some.map((_, at) => (positions as Position[])[at] ?? null));
    } while (found.length < files.length);
    return found;
  }

  /** Gives the position that the server now has. If that is not `batch.to`, it took nothing. */
  async send(batch: Omit<ForwardedBatch, "age">, modified: number): Promise<Position | null> {
    const age = { toJSON: () => Math.max(0, Math.round(Date.now() - modified)) };
    return (await this.#post("/api/forward", { ...batch, age })).position as Position | null;
  }

  async #post(path: string, body: unknown): Promise<Json> {
    const { origin, patienceMs, say } = this.#options;
    const deadline = Date.now() + patienceMs;
    let told = false;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const outcome = await this.#attempt(path, body);
      if (typeof outcome !== "string") {
        if (told) say(`${origin} answers again.`);
        return outcome;
      }
      if (Date.now() > deadline) throw new Rejected(`${origin} does not answer (${outcome}).`);
      const howLong = Number.isFinite(patienceMs) ? `for ${patienceMs / 1000} seconds` : "until it does";
      if (!told && pause > FIRST_PAUSE_MS) say(`${origin} does not answer (${outcome}). Trying again ${howLong}.`);
      told ||= pause > FIRST_PAUSE_MS;
      await sleep(pause * (1 - Math.random() / 2));
    }
  }

  /** Gives the answer, or why there was none. */
  async #attempt(path: string, body: unknown): Promise<Json | string> {
    const { origin, token } = this.#options;
    const request: RequestInit = {
      method: "POST",
      headers: { "Content-Encoding": "gzip", ...(token && { Authorization: `Bearer ${token}` }) },
      body: gzipSync(JSON.stringify(body), { level: 1 }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const reply = await fetch(origin + path, request)
      .then(async (response) => ({ status: response.status, answer: asObject(tryParse(await response.text())) }))
      .catch((error: Error) => messageOf(error.cause ?? error) || messageOf(error));
    if (typeof reply === "string")
      return /certificate/.test(reply) ? `${reply}; for a private one, set NODE_EXTRA_CA_CERTS` : reply;
    const { status, answer } = reply;
    if (status === 200 && ("position" in answer || "positions" in answer)) return answer;
    if (status === 413) throw new InputError("it has a step that is larger than the server or its proxy takes");
    const error = asString(answer.error);
    // A proxy, or a hotel's network, may give any status while the server is out of reach.
    if (error === undefined || status === 429 || status >= 500) return error ?? `status ${status}, not from Driftwatch`;
    if (status === 400) throw new InputError(error);
    const lacksToken = status === 401 && !token;
    const why = lacksToken ? "Set DRIFTWATCH_TOKEN to a token with the role ingest." : error;
    throw new Rejected(`${origin} refuses this machine. ${why}`);
  }
}
