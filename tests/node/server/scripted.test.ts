import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { driftwatch, scratch } from "../../support/cli.ts";
import { saveSessions, several, WRAPPED } from "../../support/history.ts";
import { serve } from "../../support/server.ts";

test("the demonstration and a scripted review run can be found, and are in no figure of History", async () => {
  const home = scratch();
  saveSessions(home, several(2, WRAPPED));
  await driftwatch(["run", "--demo"], { home });
  const server = await serve([], { home });
  onTestFinished(() => server.stop());
  const json = async (path) => (await server.fetch(path)).json();
  await server.post("/run", { task: { text: "Write a haiku" }, responses: [] });
  await expect.poll(server.sessions, { timeout: 20_000 }).toHaveLength(4);

  for (const since of ["", "?since=1000"]) {
    const history = await json(`/api/history${since}`);
    expect(history).toMatchObject({ sessions: 2, steps: 4, list: [{}, {}], projects: ["shop"] });
    expect(await json(`/api/history/sessions${since}`)).toMatchObject({ count: 2, rows: [{}, {}] });
  }
  const metrics = await (await server.fetch("/metrics")).text();
  const states = metrics.match(/(?<=^driftwatch_sessions\S+ )\d+/gm).map(Number);
  expect(states.reduce((sum, count) => sum + count)).toBe(2);
  expect((await json("/api/search?q=settings.json")).found).toHaveLength(1);
  expect(JSON.parse((await driftwatch(["report", "--json"], { home })).stdout).sessions).toBe(2);
});

test("report leaves out a sample, stored or piped, and says so", async () => {
  const sample = resolve("public/samples/loop.jsonl");
  for (const [path, input] of [[sample], ["-", readFileSync(sample)]]) {
    expect((await driftwatch(["report", path], { input })).stdout).toMatch(
      /^No sessions.*Scripted examples never count/,
    );
  }
});
