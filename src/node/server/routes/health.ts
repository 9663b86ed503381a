import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

/** A database that takes longer than this to read one row counts as down. */
const PATIENCE_MS = 2000;

/** For load balancers. It needs no token, so it says only whether the store answers. */
export function healthRoutes({ store }: ServerContext): Hono<ServerEnv> {
  /** Requests share a probe, so that they never pile up on a database that hangs. */
  let probe: Promise<PromiseSettledResult<unknown>[]> | undefined;
  return new Hono<ServerEnv>().get("/healthz", async (c) => {
    probe ??= Promise.allSettled([store.get("health", "")]).finally(() => {
      probe = undefined;
    });
    const [outcome] = await Promise.race([probe, sleep(PATIENCE_MS, [], { ref: false })]);
    const ok = outcome?.status === "fulfilled";
    return c.json({ ok, error: ok ? undefined : "The database does not answer." }, ok ? 200 : 503, {
      "Cache-Control": "no-store",
    });
  });
}
