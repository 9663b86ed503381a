// Sessions that are not on the wall are found by queries.
import { appendFileSync, realpathSync } from "node:fs";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { failing, prompt, times } from "../../support/agents.ts";
import { scratch } from "../../support/cli.ts";
import { claudeSession, passes, saveSessions, several, WRAPPED } from "../../support/history.ts";
import { startPostgres, withoutPostgres } from "../../support/postgres.ts";
import { serve } from "../../support/server.ts";

const PATIENCE = { timeout: 30_000, interval: 100 };
const home = realpathSync(scratch());
const files = saveSessions(home, several(60, WRAPPED));
const server = await serve([], { home });
afterAll(() => server.stop());
const json = async (path, from = server) => (await from.fetch(path)).json();
await vi.waitUntil(async () => (await json("/api/sessions")).unread === 0, PATIENCE);

/** The first message of a new stream. */
async function wallOf(from) {
  const stream = (await from.fetch("/api/stream")).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (!text.includes("\n\n")) text += (await stream.read()).value;
  await stream.cancel();
  return JSON.parse(/^data: (.*)/m.exec(text)[1]);
}
const titlesOf = (sessions) => sessions.map(({ title }) => title);
const tasks = (first, last) => times(first - last + 1, (n) => `Task ${first + 1 - n}`);

test("the wall has the latest finished sessions, and the other routes have all", async () => {
  await expect
    .poll(async () => titlesOf((await wallOf(server)).sessions).sort(), PATIENCE)
    .toEqual(tasks(59, 36).sort());
  expect((await wallOf(server)).stored).toBe(60);
  expect(titlesOf(await server.sessions()).sort()).toEqual(tasks(59, 0).sort());
  expect((await json("/api/sessions?limit=30")).sessions).toHaveLength(30);
  expect(await (await server.fetch("/metrics")).text()).toMatch(/{state="finished"} 60\n.*{status="failed"} 60\n/s);
});

test("History's list goes by pages, and takes a figure's tags", async () => {
  const first = await json("/api/history/sessions");
  const second = await json(`/api/history/sessions?from=${first.next}`);
  expect([first.count, titlesOf([...first.rows, ...second.rows]), second.next]).toEqual([60, tasks(59, 0), undefined]);
  const { name } = (await json("/api/history")).spending.day[3];
  expect(await json(`/api/history/sessions?tags=spent-day:${name}`)).toMatchObject({
    count: 1,
    rows: [{ title: "Task 3" }],
  });
  for (const query of ["tags=%22+OR+*%00", "project=none", "since=7e15"]) {
    expect(await json(`/api/history/sessions?${query}`)).toEqual({ rows: [], count: 0 });
  }
});

test.each(["history?since=7d", "history/sessions?since=2026-03-14", "history/sessions?from=next"])(
  "/api/%s is refused, and not answered for all time",
  async (path) => expect((await json(`/api/${path}`)).error).toMatch(/must be a number/),
);

test("the server names the agents' folders that exist", () => {
  expect(server.output()).toContain(`Following ${home}/.claude/projects, and other agents' folders once they exist.`);
});

test("an old session is found, opens, and returns to the wall when it goes on", async () => {
  const [{ key }] = (await json('/api/search?q="Task+2"')).found;
  const [session] = (await json(`/api/sessions?${new URLSearchParams({ key })}`)).sessions;
  expect(await server.textOf(session.following.files[0])).toBe(claudeSession(2, WRAPPED).text);
  expect(await (await server.post("/api/mask", { key, texts: ["plain"] })).json()).toEqual(["plain"]);
  appendFileSync(
    files[2],
    claudeSession(2, [...WRAPPED, passes("ls")])
      .text.split("\n")
      .slice(5)
      .join("\n"),
  );
  await expect
    .poll(async () => (await wallOf(server)).sessions.find((one) => one.key === key)?.steps, PATIENCE)
    .toBe(3);
  expect([(await server.sessions()).length, (await json("/api/history")).steps]).toEqual([60, 121]);
});

test.skipIf(withoutPostgres)("on PostgreSQL a node shows what another has stored", async () => {
  const postgres = await startPostgres();
  const options = [["--database", await postgres.database()], { home: scratch() }];
  const [first, second] = [await serve(...options), await serve(...options)];
  onTestFinished(() => Promise.all([first.stop(), second.stop()]).then(postgres.remove));
  for (const steps of [10, 20]) {
    await first.post("/api/events?session=far", [prompt("Mend the basket"), ...times(10, () => failing())]);
    await expect.poll(async () => (await wallOf(second)).sessions, PATIENCE).toMatchObject([{ id: "far", steps }]);
  }
  expect(await json("/api/history", second)).toMatchObject({ sessions: 1, steps: 20, inIncidents: { sessions: 1 } });
  expect((await json("/api/search?q=basket+outcome:stuck", second)).found).toMatchObject([{ session: { id: "far" } }]);
});
