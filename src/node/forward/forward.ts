/** `driftwatch forward`: finds this machine's sessions, and tells the forwarder of each change. */

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../trace/input-error.ts";
import { plural } from "../../trace/plural.ts";
import { EXIT } from "../cli/exit.ts";
import { printable } from "../cli/terminal.ts";
import { filesOf, harnessRoot, isDatabase, namedRoot, type Root, usualRoots } from "../indexing/folders.ts";
import { sessionsIn } from "../input/opencode-database.ts";
import { watchRoot } from "../server/folder-watch.ts";
import { Forwarder, type Selection } from "./forwarder.ts";
import { Identity } from "./identity.ts";
import { Uplink } from "./uplink.ts";

/** Changes that come closer together than this share a request. */
const GATHER_MS = 100;
/** Databases and recent files are looked at this often, and everything less often, for file systems that lose events. */
const LOOK_MS = 2000;
const SEARCH_MS = 5 * 60_000;
/** With `--once`, an outage that lasts this long ends the command. */
const ONCE_PATIENCE_MS = 10_000;

export interface ForwardOptions extends Selection {
  origin: string;
  token: string | undefined;
  paths: string[];
  machine: string | undefined;
}

const say = (message: string): void => console.error(`driftwatch: ${printable(message)}`);

class Finder {
  readonly #forwarder: Forwarder;
  /** For each database, when each of its sessions was last prompted. */
  readonly #databases = new Map<string, Map<string, number>>();
  readonly #warned = new Set<string>();

  constructor(forwarder: Forwarder) {
    this.#forwarder = forwarder;
  }

  search(roots: Root[]): void {
    for (const root of roots) for (const path of filesOf(root, this.warn)) this.found(path, root);
  }

  found(path: string, root: Root): void {
    if (isDatabase(path, root)) this.#lookInto(path);
    else this.#lookAt(path);
  }

  lookAgain(): void {
    for (const database of this.#databases.keys()) this.#lookInto(database);
    for (const name of this.#forwarder.recent()) this.#lookAt(name);
  }

  readonly warn = (path: string, error: unknown): void => {
    const message = `${path}: ${messageOf(error)}`;
    if (!this.#warned.has(message)) say(message);
    this.#warned.add(message);
  };

  #lookInto(database: string): void {
    try {
      const before = this.#databases.get(database);
      const now = new Map(existsSync(database) ? sessionsIn(database).map(({ name, updated }) => [name, updated]) : []);
      this.#databases.set(database, now);
      for (const [name, updated] of now) if (before?.get(name) !== updated) this.#lookAt(name);
    } catch (error) {
      this.warn(database, error);
    }
  }

  #lookAt(name: string): void {
    try {
      this.#forwarder.notice(name);
    } catch (error) {
      this.warn(name, error);
    }
  }
}

export async function forward({ origin, token, paths, machine, since, once }: ForwardOptions): Promise<void> {
  const roots = paths.length > 0 ? paths.map(namedRoot) : [...usualRoots(), harnessRoot()];
  const identity = await Identity.load(origin, machine);
  const link = new Uplink({ origin, token, say, patienceMs: once ? ONCE_PATIENCE_MS : Number.POSITIVE_INFINITY });
  const forwarder = new Forwarder(link, identity, { since, once }, say);
  const finder = new Finder(forwarder);
  await link.positions([]);
  console.log(`Forwarding the sessions of ${identity.machine} to ${origin}, masked.${once ? "" : " Ctrl-C stops it."}`);
  // With `once` too: a sub-agent that starts meanwhile may show a secret of a session that is still to be sent.
  for (const root of roots) {
    const failed = (error: unknown): void => finder.warn(root.path, error);
    watchRoot(root, { file: (path) => finder.found(path, root), left() {}, failed });
  }
  finder.search(roots);
  setInterval(() => finder.lookAgain(), LOOK_MS).unref();
  setInterval(() => finder.search(roots), SEARCH_MS).unref();
  while (await forwarder.step());
  const { failures, sender } = forwarder;
  const outcome = failures > 0 ? `${plural(failures, "file")} could not be sent` : "The server is up to date";
  console.log(`Sent ${plural(sender.sent, "event")}. ${outcome}.`);
  if (once && failures > 0) process.exitCode = EXIT.badInput;
  while (!once) if (!(await forwarder.step())) await sleep(GATHER_MS);
}
