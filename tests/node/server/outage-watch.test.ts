import { EventEmitter } from "node:events";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { OutageWatch } from "../../../src/node/server/outage-watch.ts";
import { openStore } from "../../../src/node/store/open.ts";
import { Analysis } from "../../../src/session/analysis.ts";
import { bytesSource } from "../../../src/trace/source.ts";
import { jsonl, times } from "../../support/agents.ts";
import { scratch } from "../../support/cli.ts";
import { refund } from "../../support/service.ts";

const PATIENCE = { timeout: 20_000 };
const DAY = 24 * 3_600_000;

afterEach(() => vi.unstubAllEnvs());

async function indexed(id, error?) {
  const analysis = new Analysis(bytesSource("trace.jsonl", jsonl(refund(id, error))), { keep: "order" });
  await analysis.readToEnd();
  const part = [...analysis.sessions.values()][0].part();
  return { summary: part.summary, members: [{ held: { part } }], changedAt: Date.now() };
}

/** A node that hears only of the sessions that it is given. */
function nodeOn(store) {
  const follower = { store, failed: () => {} };
  const index = Object.assign(new EventEmitter(), { follower, progress: { unread: 1 }, sessions: () => {} });
  const see = async (name, count, error?) => {
    for (const one of await Promise.all(times(count, (n) => indexed(`${name}-${n}`, error))))
      index.emit("session", one);
  };
  return Object.assign(new OutageWatch(index, () => 0, undefined), { see });
}

test("an outage that another node has cleared explains no later failure, and its counts expire", async () => {
  vi.stubEnv("DRIFTWATCH_HOME", scratch());
  const store = await openStore();
  onTestFinished(() => store.close());
  const [one, other] = [nodeOn(store), nodeOn(store)];
  await one.see("down", 30, "HTTP 503");
  await expect.poll(() => one.shown, PATIENCE).toMatchObject([{ sessions: 30 }]);
  await other.see("mended", 60);
  await expect.poll(() => one.shown[0].clearedAt, PATIENCE).toBeDefined();
  expect(one.fateOf(await indexed("later", "HTTP 503"), "its alert", Date.now())).toBe("held");

  async function keptAfter(days) {
    await store.write((writer) => writer.forgetExpired(Date.now() + days * DAY));
    return [(await store.list("counted")).size, (await store.list("service-watch")).size];
  }
  expect([await keptAfter(8), await keptAfter(15), await keptAfter(91)]).toEqual([
    [90, 1],
    [0, 1],
    [0, 0],
  ]);
});
