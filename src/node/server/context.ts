import type { Settings } from "../../monitor/settings.ts";
import type { HookedSessions } from "../agents/hooked-sessions.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import type { DataStore } from "../store/store.ts";
import type { Keyring } from "./keyring.ts";
import type { PushRates } from "./limits.ts";
import type { Maskers } from "./maskers.ts";
import type { OutageWatch } from "./outage-watch.ts";
import type { Tolerance } from "./tolerance.ts";
import type { Wall } from "./wall.ts";

/** What a file of routes is given. */
export interface ServerContext {
  pageFolder: string;
  /** The address that the server listens on. */
  host: string;
  /** The origin by which people reach it through a proxy. */
  publicUrl: string | undefined;
  /** Other people use it, so nothing is open without a token. */
  shared: boolean;
  keyring: Keyring;
  settings: Settings;
  /** The files and folders that are followed, for people to read. */
  following: string[];
  store: DataStore;
  index: SessionIndex;
  wall: Wall;
  outages: OutageWatch;
  maskers: Maskers;
  tolerance: Tolerance;
  hooked: HookedSessions;
  pushRate: PushRates;
}
