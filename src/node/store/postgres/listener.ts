import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const RECONNECT_MS = 250;

/** A connection that listens to some channels, and is made anew whenever it breaks. */
export class Listener extends EventEmitter<{ connected: []; heard: [channel: string, payload: string] }> {
  readonly #config: pg.ClientConfig;
  readonly #channels: string[];
  #client: pg.Client | undefined;
  #closed = false;

  constructor(config: pg.ClientConfig, channels: string[]) {
    super();
    this.setMaxListeners(0);
    this.#config = config;
    this.#channels = channels;
  }

  start(): void {
    if (!this.#client) void this.#keepListening();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  async #keepListening(): Promise<void> {
    while (!this.#closed) {
      const client = new pg.Client(this.#config);
      this.#client = client;
      // Requests report a database that is down. Here it only means trying again.
      await Promise.allSettled([this.#listen(client)]);
      void client.end();
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  async #listen(client: pg.Client): Promise<void> {
    const broken = new Promise((resolve) => client.on("error", resolve).on("end", () => resolve(undefined)));
    client.on("notification", ({ channel, payload = "" }) => this.emit("heard", channel, payload));
    await client.connect();
    await client.query(this.#channels.map((channel) => `LISTEN ${channel}`).join("; "));
    this.emit("connected");
    await broken;
  }
}
