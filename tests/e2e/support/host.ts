import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";

const ROOT = fileURLToPath(new URL("../../../dist/page", import.meta.url));
const SUB_PATH = "/tools/driftwatch";

/** Serves the built page as a plain static host would: under a sub-path, with a strict policy, on a free port. */
export async function hostPage() {
  const app = new Hono();
  app.use(async (context, next) => {
    context.header("Content-Security-Policy", "default-src 'self'; object-src 'none'; base-uri 'none'");
    await next();
  });
  app.use(`${SUB_PATH}/*`, serveStatic({ root: ROOT, rewriteRequestPath: (path) => path.slice(SUB_PATH.length) }));
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
