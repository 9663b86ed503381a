import { randomInt } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { groupBy } from "../../../trace/group-by.ts";
import { asList, tryParse } from "../../../trace/json.ts";
import { batched } from "../batched.ts";
import type { Answerer } from "../store.ts";
import { type Client, SETTINGS } from "./client.ts";
import { LOCKS } from "./schema.ts";

/** Every write is announced on this channel, with the id of its node. */
export const WRITTEN = "driftwatch_written";
const channelOf = (node: number): string => `driftwatch_${node}`;

const RECONNECT_MS = 250;
/** After a restart of the database all nodes look dead for a moment, and each should get to keep its logs. */
const GRACE_MS = 1500;
const REPLY_MS = 2000;
/** A notification holds less than 8,000 bytes. */
const PIECE = 7900;

type Message = { id: number; from: number; question: unknown } | { id: number; reply: unknown };

/** Each piece begins with the number of those that follow it. One transaction's notifications arrive together. */
function piecesOf(messages: Message[]): string[] {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = JSON.stringify(messages).replace(/[^ -~]/g, escaped);
  const count = Math.ceil(text.length / PIECE);
  return Array.from({ length: count }, (_, at) => `${count - 1 - at} ${text.slice(at * PIECE, (at + 1) * PIECE)}`);
}

/**
 * This process among the others. One connection hears their notifications, and holds the advisory lock that shows the
 * node to be up. It is made anew whenever it breaks.
 */
export class DatabaseNode extends EventEmitter<{ connected: []; written: [] }> {
  readonly id = randomInt(1, 2 ** 31);
  answerer: Answerer | undefined;
  readonly #config: pg.ClientConfig;
  readonly #send: (letter: [to: number, message: Message]) => Promise<void>;
  readonly #awaited = new Map<number, (reply: unknown) => void>();
  #asked = 0;
  #client: pg.Client | undefined;
  #started: Promise<unknown> | undefined;
  #settledAt = Number.POSITIVE_INFINITY;
  #closed = false;

  constructor(config: pg.ClientConfig, sql: Client) {
    super();
    this.setMaxListeners(0);
    this.#config = config;
    this.#send = batched(async (letters) => {
      const notices = [...groupBy(letters, ([to]) => to)].flatMap(([to, own]) =>
        piecesOf(own.map(([, message]) => message)).map((piece) => [channelOf(to), piece]),
      );
      const columns = [0, 1].map((at) => notices.map((notice) => notice[at]));
      await sql.run(
        "SELECT pg_notify(channel, piece) FROM unnest($1::text[], $2::text[]) n (channel, piece)",
        ...columns,
      );
      return [];
    });
  }

  /** Whether it has been connected for long enough to believe that a node without its lock has gone. */
  get isSettled(): boolean {
    return performance.now() >= this.#settledAt;
  }

  /** Resolves once it has first connected. */
  async start(): Promise<void> {
    if (!this.#started) {
      this.#started = once(this, "connected");
      void this.#stayConnected();
    }
    await this.#started;
  }

  async ask(node: number, question: unknown): Promise<unknown> {
    const id = ++this.#asked;
    const reply = new Promise((resolve) => this.#awaited.set(id, resolve));
    const timer = setTimeout(() => this.#awaited.get(id)!(undefined), REPLY_MS);
    try {
      await this.#send([node, { id, from: this.id, question }]);
      return await reply;
    } finally {
      clearTimeout(timer);
      this.#awaited.delete(id);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  async #stayConnected(): Promise<void> {
    for (let grace = 0; !this.#closed; grace = GRACE_MS) {
      const client = new pg.Client(this.#config);
      this.#client = client;
      // Requests report a database that is down. Here it only means trying again.
      await Promise.allSettled([this.#listen(client, grace)]);
      this.#settledAt = Number.POSITIVE_INFINITY;
      void client.end();
      await sleep(RECONNECT_MS, undefined, { ref: !this.#closed });
    }
  }

  async #listen(client: pg.Client, grace: number): Promise<void> {
    const broken = new Promise((resolve) => client.on("error", resolve).on("end", () => resolve(undefined)));
    let text = "";
    client.on("notification", ({ channel, payload = "" }) => {
      if (channel === WRITTEN) return void (payload !== String(this.id) && this.emit("written"));
      text += payload.slice(payload.indexOf(" ") + 1);
      if (!payload.startsWith("0 ")) return;
      for (const message of asList(tryParse(text))) this.#hear(message as Message);
      text = "";
    });
    await client.connect();
    await client.query(`${SETTINGS}; LISTEN ${WRITTEN}; LISTEN ${channelOf(this.id)}`);
    await client.query(`SELECT pg_advisory_lock(${LOCKS.nodes}, ${this.id})`);
    this.#settledAt = performance.now() + grace;
    this.emit("connected");
    await broken;
  }

  #hear(message: Message): void {
    const { id } = message;
    if (!("from" in message)) this.#awaited.get(id)?.(message.reply);
    // A failure is not reported here: the asking node then does the work itself, and reports any fault that lasts.
    else
      void Promise.allSettled([
        this.answerer?.(message.question).then((reply) => this.#send([message.from, { id, reply }])),
      ]);
  }
}
