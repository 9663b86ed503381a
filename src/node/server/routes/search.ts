import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { parseQuery } from "../../../live/search-query.ts";
import { searchCatalogue } from "../../indexing/searching.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

const SESSIONS = { usual: 20, most: 2000 };
const HITS = { usual: 3, most: 500 };

function countIn(text: string | undefined, { usual, most }: typeof HITS): number {
  return Math.min(Math.max(1, Math.floor(Number(text)) || usual), most);
}

export function searchRoutes({ index, wall }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>()
    .get("/api/search", async (c) => {
      const { q = "", sessions: wanted, hits } = c.req.query();
      const limits = { sessions: countIn(wanted, SESSIONS), hitsPerSession: countIn(hits, HITS) };
      const { found, sessions, more } = await searchCatalogue(await index.flush(), parseQuery(q, Date.now()), limits);
      return c.json({ found: found.map((own, at) => ({ ...own, session: wall.cardOf(sessions[at]!) })), more });
    })
    .get("/api/entries", async (c) => {
      const catalogue = await index.flush();
      const session = await catalogue.find(c.req.query("session") ?? "");
      if (!session) throw new HTTPException(404, { message: "No session has that key." });
      return c.json(await catalogue.entries(session));
    });
}
