import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Judge } from "../../judge/judge.ts";
import type { Settings } from "../../monitor/settings.ts";
import type { SpendingLimits } from "../../runs/history/budget.ts";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { HookedSessions } from "../agents/hooked-sessions.ts";
import { warn } from "../cli/terminal.ts";
import { harnessRoot } from "../indexing/folders.ts";
import { Follower } from "../indexing/follower.ts";
import { SessionIndex } from "../indexing/session-index.ts";
import { errorCode } from "../store/files.ts";
import { chooseDatabase, databaseUrl, openStore } from "../store/open.ts";
import { packagePath } from "../store/package-path.ts";
import { originOf } from "./address.ts";
import { raiseAlerts, sinceFor, watchedSince } from "./alerts.ts";
import { createApp } from "./app.ts";
import type { ServerContext } from "./context.ts";
import { Experience } from "./experience.ts";
import { limitGarbage } from "./heap.ts";
import { keepHouse, watchRemovals } from "./housekeeping.ts";
import { keepIndexed } from "./indexed.ts";
import { Keyring } from "./keyring.ts";
import { pushRates } from "./limits.ts";
import { Maskers } from "./maskers.ts";
import { OutageWatch } from "./outage-watch.ts";
import { describeTargets, followTargets, namesOf, type Targets, targetsOf } from "./paths.ts";
import { askWhenInDoubt, judgingBy } from "./second-opinions.ts";
import { stopCleanly } from "./shutdown.ts";
import type { AccessTokens } from "./token.ts";
import { Tolerance } from "./tolerance.ts";
import { Wall } from "./wall.ts";
import { keepWatching } from "./watching.ts";
import { deliverAlerts } from "./webhook.ts";

/** Longer than clients keep an idle connection, so that it is never closed under a hook that has just been sent. */
const KEEP_ALIVE_MS = 10 * 60_000;

export interface ServerOptions {
  paths: string[];
  /** The address of a PostgreSQL database. */
  database?: string | undefined;
  host: string;
  port: number;
  publicUrl: string | undefined;
  tokens: AccessTokens;
  settings: Settings;
  webhook: string | undefined;
  limits: SpendingLimits;
  judge?: Judge | undefined;
  /** How many milliseconds a session is kept after its last activity. Without it, for good. */
  retain: number | undefined;
}

/** Opens the store and lists what it has. Transcripts are read afterwards, so that they never delay the start. */
async function openContext(
  targets: Targets,
  { host, publicUrl, tokens, settings, webhook, retain, judge, limits }: ServerOptions,
  origin: string,
): Promise<ServerContext> {
  const startedAt = Date.now();
  const store = await openStore();
  const judging = judge && judgingBy(judge);
  const roots = databaseUrl() === undefined ? [...targets.roots, harnessRoot()] : targets.roots;
  const follower = new Follower(store, { roots, logs: true, settings, judging });
  follower.on("warning", warn);
  const index = new SessionIndex(follower);
  const tolerance = new Tolerance(store, (error) => follower.failed(error));
  const experience = new Experience(index, limits);
  const hooked = new HookedSessions(follower, tolerance, experience);
  const [since] = await Promise.all([
    watchedSince(follower, webhook !== undefined, startedAt),
    tolerance.load(),
    hooked.steering.load(),
    experience.load(),
    watchRemovals(index),
  ]);
  const wall = new Wall(index, {
    hookStatus: (id, log, told) => hooked.status(id, log, told),
    tolerated: (session) => tolerance.of(session),
    overrun: (session) => experience.overrun(session),
  });
  tolerance.on("change", () =>
    wall.touch((session) => tolerance.of(session).join() !== session.following!.tolerated!.join()),
  );
  hooked.steering.on("change", (id) => wall.touch((session) => session.id === id));
  const outages = new OutageWatch(index, sinceFor(follower, since), webhook && (publicUrl ?? origin));
  await follower.load();
  // What went wrong while the server was down alerts, though its session has finished since.
  index.liveSince = Math.min(...since.values());
  await index.catalogue.enter().catch((error) => follower.failed(error));
  await index.load();
  await follower.logs.join();
  limitGarbage();
  const scanned = keepWatching(follower).catch((error) => follower.failed(error));
  void keepIndexed(index);
  followTargets(targets, follower, scanned);
  void scanned.then(() => keepHouse(index, retain));
  const context: ServerContext = {
    ...{ pageFolder: packagePath("dist/page"), host, settings, following: namesOf(targets) },
    ...{ publicUrl, shared: (publicUrl ?? databaseUrl()) !== undefined, keyring: new Keyring(store, tokens) },
    ...{ store, index, wall, outages, maskers: new Maskers(wall), tolerance, hooked, pushRate: pushRates() },
  };
  if (webhook !== undefined)
    raiseAlerts(
      context,
      since,
      deliverAlerts(webhook, store, (error) => follower.failed(error)),
    );
  if (judge) askWhenInDoubt(context, judge);
  return context;
}

/** Starts the server. `origin` is where this machine reaches it, and `following` says what it follows. */
export async function startServer(options: ServerOptions): Promise<{ origin: string; following: string }> {
  const { paths, host, port } = options;
  chooseDatabase(options.database);
  const targets = targetsOf(paths);
  // The port comes first: a second launch must fail before it touches the data folder of the first.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  await listen(server, host, port);
  const early: Parameters<RequestListener>[] = [];
  let answer: RequestListener = (...request) => early.push(request);
  server.on("request", (request, response) => answer(request, response));
  try {
    const origin = originOf(host, (server.address() as AddressInfo).port);
    const context = await openContext(targets, options, origin);
    stopCleanly(server, context.index.follower);
    answer = getRequestListener(createApp(context).fetch);
    for (const request of early.splice(0)) answer(...request);
    return { origin, following: describeTargets(targets) };
  } catch (error) {
    server.close().closeAllConnections();
    throw error;
  }
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new InputError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use. If Driftwatch is running there, open ${originOf(host, port)}; if not, choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check --host and --port.`,
    );
  }
}
