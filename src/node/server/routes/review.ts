import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import { may } from "../../../live/roles.ts";
import { scriptedModel } from "../../../review/model.ts";
import { REVIEW_EXAMPLES } from "../../../review/presets.ts";
import { modelFromEnvironment, requireModel, thresholdFromEnvironment } from "../../../review/providers.ts";
import { DecisionRefused, queueOverview, type ReviewRun, resultOf } from "../../../review/run.ts";
import { reviewTranscript } from "../../../review/transcript.ts";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { ReviewStore } from "../../store/review-store.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

const LINES = "application/x-ndjson";

/** The validator is loaded with the first request that has a body, not at start-up. */
const requests = (): Promise<typeof import("./review-requests.ts")> => import("./review-requests.ts");

function found(run: ReviewRun | undefined): ReviewRun {
  if (!run) throw new HTTPException(404, { message: "There is no review run with that id." });
  return run;
}

/** Keys stay in this process: a caller learns the model's name and nothing else. */
function setup(): { model: string | null; threshold?: number; problem?: string } {
  try {
    return { model: modelFromEnvironment(process.env)?.name ?? null, threshold: thresholdFromEnvironment(process.env) };
  } catch (error) {
    return { model: null, problem: messageOf(error) };
  }
}

export function reviewRoutes({ index }: ServerContext): Hono<ServerEnv> {
  const app = new Hono<ServerEnv>();
  const store = new ReviewStore((log) => index.follower.refresh(log));

  app.post("/run", async (c) => {
    const { parseBody, runRequest } = await requests();
    const { task, responses, reviewers, max_retries, pass_threshold } = parseBody(runRequest, await c.req.text());
    const least = thresholdFromEnvironment(process.env);
    if (pass_threshold !== undefined && pass_threshold < least) {
      throw new InputError(`pass_threshold: a caller may raise this server's ${least}, but not lower it.`);
    }
    if (reviewers && !responses) throw new InputError("reviewers: a model's work always gets both. Leave it out.");
    const options = {
      model: responses ? scriptedModel(responses) : requireModel(process.env),
      reviewers: responses && (reviewers ?? (["quality"] as const)),
      threshold: pass_threshold ?? least,
      maxRetries: max_retries,
    };
    if (!c.req.header("accept")?.includes(LINES)) return c.json(resultOf(await store.run(task, options)));
    c.header("Content-Type", LINES);
    // A caller that hangs up does not stop the run: its result still reaches the queue.
    return stream(c, async (body) => {
      let sent: Promise<unknown> = Promise.resolve();
      await store.run(task, options, (lines) => {
        sent = body.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      });
      await sent;
    });
  });

  app.get("/scenarios", (c) => c.json({ scenarios: REVIEW_EXAMPLES }));
  app.get("/api/reviewer", (c) => c.json(setup()));
  app.get("/api/reviews", async (c) => c.json(queueOverview(await store.list())));
  app.get("/api/reviews/:id", async (c) => c.json(resultOf(found(await store.get(c.req.param("id"))))));

  app.post("/api/reviews/:id/decision", async (c) => {
    const { parseBody, decisionRequest } = await requests();
    const decision = parseBody(decisionRequest, await c.req.text());
    // Only the owner may sign for someone else.
    if (!may(c.get("caller"), "owner")) decision.by = c.get("caller").name!;
    try {
      return c.json(resultOf(found(await store.decide(c.req.param("id"), decision))));
    } catch (error) {
      throw error instanceof DecisionRefused ? new HTTPException(409, { message: error.message }) : error;
    }
  });

  app.post("/api/reviewer/trace", async (c) => {
    const { parseBody, traceRequest } = await requests();
    const { transcript } = parseBody(traceRequest, await c.req.text());
    const options = { model: requireModel(process.env), threshold: thresholdFromEnvironment(process.env) };
    return c.json({ critiques: await reviewTranscript(transcript, { ...options, signal: c.req.raw.signal }) });
  });

  return app;
}
