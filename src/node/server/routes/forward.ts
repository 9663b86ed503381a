import type { IncomingMessage } from "node:http";
import { Hono } from "hono";
import { FORWARDED_LOGS, type ForwardedFile, type Position } from "../../../live/forwarding.ts";
import { forwardedHeader } from "../../../trace/formats/forwarded.ts";
import { decodeText } from "../../../trace/text.ts";
import { hashOf } from "../../indexing/reading.ts";
import { asLines } from "../../store/logs.ts";
import { positionOf, savePosition } from "../../store/positions.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";
import { admit, readPush, refuseDeep } from "../limits.ts";

/** The validator is loaded with the first request, not at start-up. */
const requests = (): Promise<typeof import("./forward-requests.ts")> => import("./forward-requests.ts");
const bodyOf = async (request: IncomingMessage): Promise<string> => decodeText(await readPush(request));

/** It ends with the file's own name, which is the id of a session that states none. */
const logOf = ({ machine, key, path }: ForwardedFile): string =>
  `${FORWARDED_LOGS}${machine}/${hashOf(key).slice(0, 16)}/${path}`;

export function forwardRoutes({ store, index, pushRate }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>()
    .post("/api/forward/positions", async (c) => {
      pushRate.requests.take();
      const files = (await requests()).filesIn(await bodyOf(c.env.incoming));
      const positions: (Position | null)[] = [];
      for (const file of files) positions.push((await positionOf(store, logOf(file))) ?? null);
      return c.json({ positions });
    })
    .post("/api/forward", async (c) => {
      pushRate.requests.take();
      const batch = (await requests()).batchIn(await bodyOf(c.env.incoming));
      const { from, to, replaces, events } = batch;
      refuseDeep(events, "An event");
      if (replaces) admit(pushRate, 1);
      const log = logOf(batch);
      const bytes = asLines(replaces ? [forwardedHeader(batch.format), ...events] : events);
      // The log is as old as the file, or history would look as if it were happening now.
      const time = Date.now() - batch.age;
      const position = await store.write(async (writer) => {
        const stored = (await positionOf(writer, log)) ?? null;
        // A session that was forgotten and has gone on is sent again from its start.
        const held = (await writer.log(log)) ? stored : null;
        const isRepeat = held?.hash === to.hash && from !== to.hash;
        if (!isRepeat && (held ? held.hash !== from : !replaces)) return held;
        if (!isRepeat && replaces) await writer.removeLog(log);
        if (!isRepeat && bytes.length > 0) await writer.append(log, bytes, time);
        await savePosition(writer, log, to);
        return to;
      });
      if (position === to) await index.follower.refresh(log);
      return c.json({ position });
    });
}
