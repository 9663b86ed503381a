import { Hono } from "hono";
import { may } from "../../../live/roles.ts";
import { summarise } from "../../../monitor/assessment.ts";
import type { Assessment } from "../../../monitor/monitor.ts";
import { idOf } from "../../../trace/formats/content.ts";
import { InputError } from "../../../trace/input-error.ts";
import { isObject, type Json, tryParse } from "../../../trace/json.ts";
import { decodeText } from "../../../trace/text.ts";
import { appendRecords, logName } from "../../store/logs.ts";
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

/** A caller that may not read gets the action and numbers only, and none of the session's text. */
function answer(session: string, latest: Assessment | undefined, trusted: boolean): Json {
  const { step = 0, action = "continue", risk = 0, belief = [1, 0, 0], cusum = 0, incident } = latest ?? {};
  const numbers = { step, action, risk, belief, cusum };
  if (!trusted) return numbers;
  if (!incident) return Object.assign(numbers, { session });
  const { kind, from, to, raisedAt, advice } = incident;
  return {
    session,
    ...numbers,
    incident: { kind, from, to, raisedAt, summary: summarise(incident) },
    advice: advice.text,
  };
}

export function eventRoutes({ store, index, pushRate }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().post("/api/events", async (c) => {
    pushRate.requests.take();
    const lines = parseLines(decodeText(await readPush(c.env.incoming)));
    const time = Date.now();
    const sessionOf = (line: Json): string => idOf(line.session) || c.req.query("session") || DEFAULT_SESSION;
    const batches = new Map<string, { log: string; records: Json[] }>();
    for (const line of lines) {
      const session = sessionOf(line);
      if (!batches.has(session)) batches.set(session, { log: logName("trace", session), records: [] });
      batches.get(session)!.records.push(Object.assign(line, { time: line.time ?? time, session }));
    }
    const { follower } = index;
    const logs = Array.from(batches.values(), ({ log }) => log);
    admit(pushRate, logs.filter((log) => !follower.files.has(log)).length);
    await store.write(async (writer) => {
      // The first line settles a log's format, whatever follows it.
      for (const [session, { log, records }] of batches) {
        await appendRecords(writer, log, records, { type: "session", version: 1, session });
      }
    });
    const last = lines.at(-1)!;
    const session = sessionOf(last);
    const { log } = batches.get(session)!;
    await follower.refreshAll(logs.filter((other) => other !== log));
    const file = await follower.refresh(log);
    return c.json(
      answer(session, file.recorder(session)?.latest(idOf(last.agent) || undefined), may(c.get("caller"), "read")),
    );
  });
}
