import { expect, test } from "vitest";
import { times } from "../../support/agents.ts";
import { driftwatch } from "../../support/cli.ts";
import { SUB_AGENT, TIMEOUT_MS, team, turn, write } from "./team.ts";

test("a secret leaves neither before it is named, nor from a sub-agent, nor after a restart", {
  timeout: TIMEOUT_MS,
}, async () => {
  const all = await team();
  const secret = "tr0ub4dor-horse";
  const name = "-home-grace-shop/a";
  write(all, `${name}.jsonl`, "a", [turn(1, `Try ${secret}`), turn(2, `DB_PASSWORD=${secret}`)], {
    cwd: "/home/grace/shop",
  });
  await all.once();
  write(all, `${name}/subagents/agent-scout.jsonl`, "a", [turn(3, `./unlock ${secret}`)], SUB_AGENT);
  await all.once();
  await all.shows([3]);
  const sent = JSON.stringify(all.batches);
  expect(sent).toContain("./unlock [masked");
  expect(sent).not.toMatch(/tr0ub4dor|grace/);
});

test("a first sync learns from all of a file: its end, and what it copied", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const naming = turn(1, "DB_PASSWORD=tr0ub4dor-horse");
  write(all, "p/a.jsonl", "a", [naming, turn(2)]);
  write(all, "p/fork.jsonl", "b", [naming, turn(3, "./unlock tr0ub4dor-horse")]);
  const filling = times(8, (n) => turn(10 + n, "Go on. ".repeat(10_000)));
  write(all, "p/long.jsonl", "c", [turn(4, "./open sw0rdfish-pie"), ...filling, turn(30, "PASSWORD=sw0rdfish-pie")]);
  await all.once();
  await all.shows([1, 2, 10]);
  expect(all.batches.filter(({ path }) => path.endsWith("long.jsonl")).length).toBeGreaterThan(1);
  const sent = JSON.stringify(all.batches);
  expect(sent.match(/\.\/(?:unlock|open) \S+/g).sort()).toEqual(["./open [masked", "./unlock [masked"]);
});

test("a revoked token ends the command, and plain HTTP to another machine is refused", {
  timeout: TIMEOUT_MS,
}, async () => {
  const all = await team();
  await driftwatch(["token", "revoke", "laptops"], { home: all.server.home });
  expect(await all.once()).toMatchObject({ code: 2, stderr: expect.stringContaining("may have been revoked") });
  const { tokenFor } = await import("../../../src/node/forward/token.ts");
  expect(() => tokenFor("http://watch.example", {})).toThrow(/unencrypted/);
  expect(() => tokenFor("http://watch.example", { allowHttp: true })).not.toThrow();
});
