import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { stream, streamSSE } from "hono/streaming";
import { HEARTBEAT_MS, type WallChanges } from "../../../live/protocol.ts";
import { standingOf } from "../../../live/state.ts";
import type { SessionSummary } from "../../../session/session.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

/** Changes that come closer together than this share a message. */
const MESSAGE_GAP_MS = 20;
const LARGEST_RANGE = 16 * 1024 * 1024;

export function sessionRoutes({ index, wall, outages, settings, following }: ServerContext): Hono<ServerEnv> {
  /** Tells this run's event ids from those of the run before a restart. */
  const run = randomUUID();

  /** With no tag, those on the wall come first, since the store may not have them yet. */
  async function* listed(key: string | undefined, tags: string[], most: number): AsyncGenerator<SessionSummary[]> {
    if (key !== undefined) return yield [(await wall.find(key)) ?? []].flat();
    const first = tags.length > 0 ? [] : wall.sessions().slice(0, most);
    yield first;
    const told = new Set(first.map((session) => session.key));
    let left = most - first.length;
    for await (const page of wall.stored({ tags: tags.map((tag) => [tag]) }, most)) {
      const others = page.filter((session) => !told.has(session.key)).slice(0, left);
      left -= others.length;
      yield others;
    }
  }

  function nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        wall.off("change", wake);
        outages.off("change", wake);
        resolve();
      };
      const timer = setTimeout(wake, HEARTBEAT_MS);
      wall.on("change", wake);
      outages.on("change", wake);
    });
  }

  return (
    new Hono<ServerEnv>()
      // It is sent as it is read, since a store may have a million sessions.
      .get("/api/sessions", async (c) => {
        await index.sync();
        const { key, limit } = c.req.query();
        const pages = listed(
          key,
          c.req.queries("with") ?? [],
          Math.max(0, Math.floor(Number(limit))) || Number.POSITIVE_INFINITY,
        );
        const now = Date.now();
        c.header("Content-Type", "application/json");
        return stream(c, async (body) => {
          let lead = "";
          await body.write(
            `{"unread":${index.progress.unread},"outages":${JSON.stringify(outages.shown)},"sessions":[`,
          );
          for await (const page of pages) {
            if (body.aborted) return;
            if (page.length === 0) continue;
            const sessions = page.map((session) => {
              const { state, reason } = standingOf(session, now);
              return { ...session, state, reason };
            });
            await body.write(lead + JSON.stringify(sessions).slice(1, -1));
            lead = ",";
          }
          await body.write("]}");
        });
      })
      // A message holds the present state of whatever changed since the one before, so no backlog builds up behind
      // a slow page, and one that comes back with its last id misses nothing and is told nothing twice.
      .get("/api/stream", (c) =>
        streamSSE(c, async (stream) => {
          const [itsRun, itsClock] = c.req.header("Last-Event-ID")?.split(":") ?? [];
          let since = itsRun === run ? Number(itsClock) || 0 : -1;
          let server: WallChanges["server"] = { settings, following };
          let told: WallChanges["outages"];
          while (!stream.aborted) {
            const clock = wall.clock;
            for (const changes of wall.changes(since)) {
              // Only the last message of a series moves the id on, so a page that was cut off is told all again.
              const id = `${run}:${changes.more ? since : clock}`;
              const news = outages.shown === told ? undefined : outages.shown;
              told = outages.shown;
              await stream.writeSSE({ id, data: JSON.stringify({ ...changes, outages: news, server }) });
              server = undefined;
              if (stream.aborted) return;
            }
            since = clock;
            await stream.sleep(MESSAGE_GAP_MS);
            if (wall.clock === since) await nextChange();
          }
        }),
      )
      // An address holds an id and never a path, so only followed files can be asked for.
      .get("/api/files/:id{[0-9a-z]+}", async (c) => {
        const [, first, last] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(c.req.header("Range") ?? "") ?? [];
        if (first === undefined)
          throw new HTTPException(400, { message: "Ask for a part: `Range: bytes=FIRST-LAST`." });
        const length = Math.min(last ? Number(last) - Number(first) + 1 : LARGEST_RANGE, LARGEST_RANGE);
        // A file that was rewritten or deleted has no more to give under its old address. The stream says what now.
        const bytes = await wall.range(c.req.param("id"), Number(first), length);
        const headers = { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" };
        if (!bytes?.length) return c.body(null, 204, headers);
        return c.body(bytes, 206, {
          ...headers,
          "Content-Range": `bytes ${first}-${Number(first) + bytes.length - 1}/*`,
        });
      })
  );
}
