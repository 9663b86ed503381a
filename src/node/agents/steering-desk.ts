import { EventEmitter } from "node:events";
import type { Steering } from "../../monitor/steering.ts";
import { changeSteering, STEERING } from "../store/steering.ts";
import type { DataStore } from "../store/store.ts";

const NOTHING: Steering = { notes: [] };

/** The store's waiting notes and standing stops, with a copy in memory, since every card and hook asks for them. */
export class SteeringDesk extends EventEmitter<{ change: [session: string] }> {
  readonly #store: DataStore;
  #sessions = new Map<string, Steering>();
  /** Writes and loads take turns, so that an old list never replaces a newer change. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(store: DataStore, failed: (error: unknown) => void) {
    super();
    this.#store = store;
    store.watch(() => void this.load().catch(failed));
  }

  of(session: string): Steering {
    return this.#sessions.get(session) ?? NOTHING;
  }

  load(): Promise<void> {
    return this.#inTurn(async () => {
      const stored = await this.#store.list<Steering>(STEERING);
      for (const session of new Set([...stored.keys(), ...this.#sessions.keys()]))
        this.#keep(session, stored.get(session));
    });
  }

  change(session: string, change: (before: Steering) => Steering): Promise<void> {
    return this.#inTurn(async () => {
      this.#keep(session, await this.#store.write((writer) => changeSteering(writer, session, change)));
    });
  }

  #keep(session: string, steering: Steering | undefined): void {
    if (JSON.stringify(steering) === JSON.stringify(this.#sessions.get(session))) return;
    if (steering) this.#sessions.set(session, steering);
    else this.#sessions.delete(session);
    this.emit("change", session);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = Promise.allSettled([done]);
    return done;
  }
}
