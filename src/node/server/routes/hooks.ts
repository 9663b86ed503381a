import { finished } from "node:stream/promises";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { LONGEST_NOTE } from "../../../live/protocol.ts";
import { OWNER } from "../../../live/roles.ts";
import type { Steering } from "../../../monitor/steering.ts";
import { InputError } from "../../../trace/input-error.ts";
import { asObject, asString, type Json, tryParse } from "../../../trace/json.ts";
import { agentNamed } from "../../agents/agents.ts";
import { HOOK_MODES, HOOK_PATH } from "../../agents/modes.ts";
import { stopAskedBy } from "../../store/steering.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";
import { readPush, refuseDeep } from "../limits.ts";

/** What agents call. */
export function hookRoutes({ hooked, pushRate }: ServerContext): Hono<ServerEnv> {
  const routes = new Hono<ServerEnv>();
  for (const mode of Object.keys(HOOK_MODES) as (keyof typeof HOOK_MODES)[]) {
    routes.post(`${HOOK_PATH}/${mode}/:agent?`, async (c) => {
      pushRate.hooks.take();
      const hook = asObject(tryParse(new TextDecoder().decode(await readPush(c.env.incoming))));
      refuseDeep(hook, "The hook's input");
      const sent = (): Promise<boolean> =>
        finished(c.env.outgoing).then(
          () => true,
          () => false,
        );
      return c.json(await hooked.answer(agentNamed(c.req.param("agent")), hook, mode, sent));
    });
  }
  return routes;
}

/** What a person does to a hooked session from the page. */
export function controlRoutes({ hooked, wall, shared }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().post("/api/control/:command{(?:note|stop|withdraw)}", async (c) => {
    const command = c.req.param("command");
    const body = asObject(tryParse(await c.req.text()));
    const session = await wall.find(body.session);
    if (!session) throw new HTTPException(404, { message: "No followed session has that key." });
    if (command !== "withdraw" && !session.following?.hooks?.live) {
      const message = "This session is not hooked, or has ended. `driftwatch hooks install` hooks new sessions.";
      throw new HTTPException(409, { message });
    }
    const { name } = c.get("caller");
    const by = shared || name !== OWNER ? name : undefined;
    const change = command === "note" ? adding(body, by) : command === "stop" ? stopping(by) : withdrawing(body);
    await hooked.steering.change(session.id, change);
    return c.json(hooked.steering.of(session.id));
  });
}

type Change = (before: Steering) => Steering;

function adding(body: Json, by: string | undefined): Change {
  const text = asString(body.text)?.trim() ?? "";
  if (!text || text.length > LONGEST_NOTE) throw new InputError(`A note has 1 to ${LONGEST_NOTE} characters.`);
  const note = { id: crypto.randomUUID(), text, by };
  return ({ notes, stop }) => ({ notes: [...notes, note], stop });
}

function stopping(by: string | undefined): Change {
  return ({ notes, stop }) => ({ notes, stop: stop ?? stopAskedBy(by) });
}

/** Takes back the note with the id `note` or, without one, the stop. */
function withdrawing({ note }: Json): Change {
  return ({ notes, stop }) => {
    const isWaiting = note === undefined ? stop?.delivered === false : notes.some(({ id }) => id === note);
    if (!isWaiting)
      throw new HTTPException(409, { message: "It is no longer waiting: the agent may have it already." });
    return note === undefined ? { notes } : { notes: notes.filter(({ id }) => id !== note), stop };
  };
}
