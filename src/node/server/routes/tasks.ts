import { join } from "node:path";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { fuelLacking } from "../../../driver/resolve.ts";
import { addFuel } from "../../../driver/turn.ts";
import { COMPANION, workspaceOf } from "../../../trace/formats/task-workspace.ts";
import { asObject, asText, tryParse } from "../../../trace/json.ts";
import { readJson } from "../../store/files.ts";
import { readDocument } from "../../task/documents.ts";
import { isWorkspace } from "../../task/history.ts";
import { FILES, FOLDERS, namesIn } from "../../task/layout.ts";
import { applyResolution } from "../../task/operations.ts";
import { inspect, transact } from "../../task/workspace.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

/** Each route names its task by the path of its trace, in `?file=`. Only followed tasks can be named. */
export function taskRoutes({ index, store }: ServerContext): Hono<ServerEnv> {
  const workspaceFor = async (file = ""): Promise<string> => {
    const workspace = workspaceOf(file);
    const known = index.follower.files.get(file);
    const followed = known && (known.sessions.size > 0 || (await store.partIds(file)).size > 0);
    if (workspace && followed && isWorkspace(workspace)) return workspace;
    throw new HTTPException(404, { message: "That is not the trace of a task that this server follows." });
  };
  return new Hono<ServerEnv>()
    .get("/api/task/files", async (c) => {
      const workspace = await workspaceFor(c.req.query("file"));
      const plans = namesIn(join(workspace, FOLDERS.plans)).map((name) => `${FOLDERS.plans}/${name}`);
      const files = [FILES.meta, FILES.profile, FILES.graph, ...plans].filter((file) => COMPANION.test(file));
      return c.json(Object.fromEntries(files.map((file) => [file, readDocument(join(workspace, file))])));
    })
    .get("/api/task/escalation", async (c) =>
      c.json(readJson(join(await workspaceFor(c.req.query("file")), FILES.escalation)) ?? null),
    )
    .get("/api/task/fuel", async (c) => {
      const task = await inspect(await workspaceFor(c.req.query("file")));
      return c.json({ fuel: task.state.fuel_remaining, lacking: fuelLacking(task) });
    })
    .post("/api/task/fuel", async (c) => {
      const { add } = asObject(tryParse(await c.req.text()));
      return c.json({
        fuel: await transact(await workspaceFor(c.req.query("file")), (turn) => addFuel(turn, add as number)),
      });
    })
    .post("/api/task/resolution", async (c) => {
      const { escalation, resolution } = asObject(tryParse(await c.req.text()));
      // Do not decide here: that could hand out a parallel group, and the agent's own `decide` would never see it.
      await transact(await workspaceFor(c.req.query("file")), (turn) => {
        if (!turn.task.escalation || asText(turn.task.escalation) !== asText(escalation)) {
          throw new HTTPException(409, { message: "That question has been answered already." });
        }
        applyResolution(turn, asObject(resolution));
      });
      return c.json({});
    });
}
