import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../../trace/input-error.ts";
import { explainFileError } from "../store/file-errors.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import { authorise, refuseOtherSites, type ServerEnv } from "./access.ts";
import type { ServerContext } from "./context.ts";
import { LARGEST_REQUEST, tooLarge } from "./limits.ts";
import { eventRoutes } from "./routes/events.ts";
import { forwardRoutes } from "./routes/forward.ts";
import { healthRoutes } from "./routes/health.ts";
import { historyRoutes } from "./routes/history.ts";
import { controlRoutes, hookRoutes } from "./routes/hooks.ts";
import { labelRoutes } from "./routes/labels.ts";
import { maskRoutes } from "./routes/mask.ts";
import { memoryRoutes } from "./routes/memory.ts";
import { metricsRoutes } from "./routes/metrics.ts";
import { otlpRoutes } from "./routes/otlp.ts";
import { pageRoutes } from "./routes/page.ts";
import { reviewRoutes } from "./routes/review.ts";
import { searchRoutes } from "./routes/search.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { taskRoutes } from "./routes/tasks.ts";

export function createApp(context: ServerContext): Hono<ServerEnv> {
  const app = new Hono<ServerEnv>();
  // A load balancer's probe may name the server in any way.
  app.route("/", healthRoutes(context));
  app.use(refuseOtherSites(context), authorise(context));
  app.route("/", pageRoutes(context.pageFolder));
  app.route("/", hookRoutes(context));
  app.route("/", eventRoutes(context));
  app.route("/", otlpRoutes(context));
  app.route("/", forwardRoutes(context));

  // The routes above take traces, and have a larger limit of their own.
  app.on(
    ["POST", "PUT", "PATCH", "DELETE"],
    "*",
    bodyLimit({
      maxSize: LARGEST_REQUEST,
      onError: () => {
        throw tooLarge(LARGEST_REQUEST);
      },
    }),
  );

  app.use(async (c, next) => {
    await next();
    // nginx would hold back the messages of a stream.
    if (c.res.headers.get("Content-Type") === "text/event-stream") c.res.headers.set("X-Accel-Buffering", "no");
  });
  app.get("/api/me", (c) => c.json(c.get("caller")));
  app.route("/", sessionRoutes(context));
  app.route("/", searchRoutes(context));
  app.route("/", historyRoutes(context));
  app.route("/", maskRoutes(context));
  app.route("/", controlRoutes(context));
  app.route("/", metricsRoutes(context));
  app.route("/", memoryRoutes(context));
  app.route("/", labelRoutes(context));
  app.route("/", reviewRoutes(context));
  app.route("/", taskRoutes(context));

  app.notFound((c) => c.json({ error: `There is no ${c.req.method} ${c.req.path}.` }, 404));
  app.onError((error, c) => {
    if (error instanceof StoreUnavailable) return c.json({ error: error.message }, 503, { "Retry-After": "1" });
    if (error instanceof InputError) return c.json({ error: error.message }, 400);
    if (error instanceof HTTPException) {
      return c.json({ error: error.message }, error.status, error.status === 429 ? { "Retry-After": "1" } : {});
    }
    const fileError = explainFileError(error);
    if (fileError) {
      console.error(`driftwatch: ${fileError}`);
      return c.json({ error: fileError }, 507);
    }
    console.error(`driftwatch: ${c.req.method} ${c.req.path} failed:`, error);
    return c.json({ error: "Driftwatch failed on this request. Its terminal says why." }, 500);
  });
  return app;
}
