/** What the server and the page agree on. */

import type { Settings } from "../monitor/settings.ts";
import type { Outage } from "../runs/outages/outage.ts";
import type { SessionSummary } from "../session/session.ts";

/** The name of the `<meta>` by which the page knows that Driftwatch serves it, and not a static host. */
export const SERVER_MARK = "driftwatch-server";

/** One message of the event stream: what has changed since the one before. */
export interface WallChanges {
  sessions: SessionSummary[];
  /** Names of files that have grown. */
  grown: string[];
  /** The key of every session on the wall, given when some may have gone. */
  keys?: string[];
  /** Files found but not yet read, and how many have been read along with them. */
  unread: number;
  read: number;
  /** How many sessions the server has, without scripted examples. Only those that are live or recent are sent. */
  stored: number;
  /** More sessions follow at once. */
  more?: boolean;
  /** All that are open or have lately cleared, given when any has changed. */
  outages?: Outage[];
  /** In the first message of a connection. */
  server?: { settings: Settings; following: string[] };
}

/** The stream is never quiet for longer, so proxies keep it open and the page can tell when the server hangs. */
export const HEARTBEAT_MS = 3000;

/** Why a served file could not be read, where the page's one notice about the server says more. */
export const SERVER_AWAY = "the server is away";

export const LONGEST_NOTE = 4000;
