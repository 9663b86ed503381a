import type { Right } from "../../live/roles.ts";

export type Need = Right | "nothing";

/** What each route needs, by its method and its path as registered. A route that is not listed is the owner's. */
const ROUTES: Record<Need, string[]> = {
  nothing: ["GET /", "GET /index.html", "GET /healthz"],
  ingest: [
    "POST /api/events",
    "POST /v1/traces",
    "POST /v1/logs",
    "POST /v1/metrics",
    "POST /api/forward",
    "POST /api/forward/positions",
  ],
  read: [
    "GET /api/me",
    "GET /api/sessions",
    "GET /api/stream",
    "GET /api/files/:id{[0-9a-z]+}",
    "GET /api/entries",
    "GET /api/search",
    "GET /api/history",
    "GET /api/history/sessions",
    "GET /api/prices",
    "GET /api/memory",
    "GET /api/labels",
    "POST /api/mask",
    "GET /metrics",
    "GET /scenarios",
    "GET /api/reviewer",
    "GET /api/reviews",
    "GET /api/reviews/:id",
  ],
  control: [
    "POST /api/control/:command{(?:note|stop|withdraw)}",
    "POST /api/memory",
    "POST /api/labels",
    "POST /api/history/dealt-with",
    "POST /api/reviews/:id/decision",
  ],
  // A hook names a transcript on the server's disk.
  hook: ["watch", "nudge", "guard"].map((mode) => `POST /api/driftwatch-hook/${mode}/:agent?`),
  owner: [
    // These read or write the server's files.
    "GET /api/history/line",
    "POST /api/history/line",
    "GET /api/task/files",
    "GET /api/task/escalation",
    "GET /api/task/fuel",
    "POST /api/task/fuel",
    "POST /api/task/resolution",
    // These call a model with the server's key.
    "POST /run",
    "POST /api/reviewer/trace",
  ],
};

export const NEEDS: ReadonlyMap<string, Need> = new Map(
  Object.entries(ROUTES).flatMap(([need, routes]) => routes.map((route) => [route, need as Need] as const)),
);

/** The path of middleware, and of the page's own files. */
export const ANY_PATH = "/*";

/** All that a request needs, given the routes that it matches. */
export function needsOf(method: string, path: string, matched: readonly { method: string; path: string }[]): Need[] {
  const routes = matched.filter((route) => route.path !== ANY_PATH);
  if (routes.length > 0) return routes.map((route) => NEEDS.get(`${route.method} ${route.path}`) ?? "owner");
  // What is left is a file of the page, which holds no session, or a 404.
  return (method === "GET" || method === "HEAD") && !path.startsWith("/api/") ? ["nothing"] : ["owner"];
}
