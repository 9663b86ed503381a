import { hash } from "node:crypto";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { may } from "../../../live/roles.ts";
import { idOf } from "../../../trace/formats/content.ts";
import { groupBy } from "../../../trace/group-by.ts";
import { InputError } from "../../../trace/input-error.ts";
import { isObject, type Json, tryParse } from "../../../trace/json.ts";
import { decodeText } from "../../../trace/text.ts";
import { inSlices } from "../../indexing/log-owner.ts";
import { type PushVerdict, verdictOf } from "../../indexing/push-verdict.ts";
import { asLines, logName } from "../../store/logs.ts";
import type { LogPush } from "../../store/store.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";
import { admit, readPush, refuseDeep } from "../limits.ts";

const DEFAULT_SESSION = "pushed";

/** Lines of trace.jsonl, or the same as one JSON object or list. One bad line refuses them all. */
function parseLines(text: string): Json[] {
  const whole = tryParse(text);
  const values =
    whole === undefined
      ? text.split("\n").map((line) => (line.trim() ? (tryParse(line) ?? line) : undefined))
      : [whole].flat();
  const lines = values.flatMap((value, at) => {
    if (value === undefined) return [];
    if (!isObject(value) || typeof value.type !== "string") {
      throw new InputError(`Line ${at + 1} is not a JSON object with a "type". Nothing was stored.`);
    }
    refuseDeep(value, `Line ${at + 1}`);
    return [value];
  });
  if (lines.length === 0) throw new InputError('The body is empty. Send lines such as {"type":"user","text":"…"}.');
  return lines;
}

/** Gives each line its session and time, and each session's lines to its log. */
function appendsOf(lines: Json[], defaultSession: string): LogPush["appends"] {
  const time = Date.now();
  for (const line of lines)
    Object.assign(line, { time: line.time ?? time, session: idOf(line.session) || defaultSession });
  return [...groupBy(lines, (line) => line.session as string)].map(([session, records]) => {
    // The first line settles a log's format, whatever follows it.
    const header = asLines([{ type: "session", version: 1, session }]);
    return { log: logName("trace", session), header, bytes: asLines(records) };
  });
}

const digest = (data: string | Buffer): string => hash("sha256", data, "base64url").slice(0, 22);
const KEY_REUSED = "This Idempotency-Key came before with another body. Nothing was stored.";

export function eventRoutes({ store, index: { follower }, pushRate, tolerance }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().post("/api/events", async (c) => {
    pushRate.requests.take();
    const body = await readPush(c.env.incoming);
    const lines = parseLines(decodeText(body));
    const appends = appendsOf(lines, c.req.query("session") || DEFAULT_SESSION);
    const unknown = appends.filter(({ log }) => !follower.files.has(log));
    if (unknown.length > 0) {
      admit(pushRate, (await Promise.all(unknown.map(({ log }) => store.log(log)))).filter((log) => !log).length);
    }

    const last = lines.at(-1)!;
    const asked = { session: last.session as string, agent: idOf(last.agent) || undefined };
    const name = appends.length === 1 ? appends[0]!.log : logName("trace", asked.session);
    // A key holds within a session, so that clients which count from 1 do not meet.
    const given = c.env.incoming.headers["idempotency-key"];
    const key = given ? { name: digest(`${name} ${given}`), body: digest(body) } : undefined;
    const logs = await store.push({ key, appends });
    if (!logs) throw new HTTPException(422, { message: KEY_REUSED });
    const own = logs.find((log) => log.name === name);
    await inSlices(
      logs.filter((log) => log !== own),
      (log) => follower.logs.read(log),
    );
    const verdict = own ? await follower.logs.read(own, asked) : verdictOf();
    const isMarked = verdict.pattern && tolerance.has(verdict.pattern.cwd, verdict.pattern.fingerprint);
    const { numbers, words }: PushVerdict = isMarked
      ? { numbers: { ...verdict.numbers, action: "continue" } }
      : verdict;
    // A caller that may not read gets the action and numbers only, and none of the session's text.
    return c.json(may(c.get("caller"), "read") ? { session: asked.session, ...numbers, ...words } : numbers);
  });
}
