import { finished } from "node:stream/promises";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { LONGEST_NOTE } from "../../../live/protocol.ts";
import { InputError } from "../../../trace/input-error.ts";
import { asObject, asString, tryParse } from "../../../trace/json.ts";
import { HOOK_MODES, HOOK_PATH } from "../../agents/claude/modes.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";
import { readPush, refuseDeep } from "../limits.ts";

/** What Claude Code calls. */
export function hookRoutes({ hooked, pushRate }: ServerContext): Hono<ServerEnv> {
  const routes = new Hono<ServerEnv>();
  for (const mode of Object.keys(HOOK_MODES) as (keyof typeof HOOK_MODES)[]) {
    routes.post(`${HOOK_PATH}/${mode}`, async (c) => {
      pushRate.hooks.take();
      const hook = asObject(tryParse(new TextDecoder().decode(await readPush(c.env.incoming))));
      refuseDeep(hook, "The hook's input");
      const sent = (): Promise<boolean> =>
        finished(c.env.outgoing).then(
          () => true,
          () => false,
        );
      return c.json(await hooked.answer(hook, mode, sent));
    });
  }
  return routes;
}

/** What a person does to a hooked session from the page. */
export function controlRoutes({ hooked, wall }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().post("/api/control/:command{(?:note|stop)}", async (c) => {
    const body = asObject(tryParse(await c.req.text()));
    const session = wall.session(body.session);
    if (!session) throw new HTTPException(404, { message: "No followed session has that key." });
    if (!session.following?.hooks) {
      const message = "This session is not hooked, or has ended. `driftwatch hooks install` hooks new sessions.";
      throw new HTTPException(409, { message });
    }
    if (c.req.param("command") === "stop") await hooked.send(session.id, { notes: [], stop: true });
    else {
      const text = asString(body.text)?.trim() ?? "";
      if (!text || text.length > LONGEST_NOTE) throw new InputError(`A note has 1 to ${LONGEST_NOTE} characters.`);
      await hooked.send(session.id, { notes: [text], stop: false });
    }
    wall.touch(({ key }) => key === session.key);
    return c.json(hooked.status(session.id));
  });
}
