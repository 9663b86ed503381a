import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../../../trace/input-error.ts";
import { asObject, asText, tryParse } from "../../../trace/json.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

/** The page has only the summary of a followed session, so the server masks the texts of it that are to leave. */
export function maskRoutes({ wall, maskers }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().post("/api/mask", async (c) => {
    const { key, texts } = asObject(tryParse(await c.req.text()));
    if (!Array.isArray(texts)) throw new InputError("Send a session's `key` and a list of `texts`.");
    const session = await wall.find(key);
    if (!session) throw new HTTPException(404, { message: "That session is no longer followed." });
    const masker = await maskers.of(session);
    return c.json(texts.map((text) => masker.clipped(asText(text))));
  });
}
