import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { InputError } from "../../trace/input-error.ts";
import { warn } from "../cli/terminal.ts";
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
import { otlpFailure, otlpRoutes } from "./routes/otlp.ts";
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

  app.notFound((c) => fail(c, 404, `There is no ${c.req.method} ${c.req.path}.`));
  app.onError((error, c) => {
    // The cause names the database's host, and a caller whose token cannot be looked up gets this answer too.
    if (error instanceof StoreUnavailable) {
      context.index.follower.failed(error);
      return fail(c, 503, "The database is not available. Try again.");
    }
    if (error instanceof InputError) return fail(c, 400, error.message);
    if (error instanceof HTTPException) return fail(c, error.status, error.message);
    const fileError = explainFileError(error);
    if (fileError) {
      warn(fileError);
      return fail(c, 507, fileError);
    }
    console.error(`driftwatch: ${c.req.method} ${c.req.path} failed:`, error);
    return fail(c, 500, "Driftwatch failed on this request. Its terminal says why.");
  });
  return app;
}

function fail(c: Context, status: ContentfulStatusCode, message: string): Response {
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  if (status === 429 || status === 503) c.header("Retry-After", "1");
  return c.req.path.startsWith("/v1/") ? otlpFailure(c, status, message) : c.json({ error: message }, status);
}
