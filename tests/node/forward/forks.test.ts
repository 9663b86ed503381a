import { test } from "vitest";
import { expectAsLocal, SUB_AGENT, TIMEOUT_MS, team, turn, write } from "./team.ts";

test("sub-agents join their session, and what a fork copied counts once", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  write(all, "p/fork.jsonl", "b", [turn(1), turn(2), turn(4)]);
  all.follow();
  await all.shows([3]);
  write(all, "p/a.jsonl", "a", [turn(1), turn(2), turn(3)]);
  write(all, "p/a/subagents/agent-scout.jsonl", "a", [turn(5)], SUB_AGENT);
  await all.shows([1, 4]);
  write(all, "p/fork.jsonl", "b", [turn(6)]);
  await all.shows([2, 4]);
  await expectAsLocal(all);
});

test("shared history still counts once when a fork's original goes on later", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  write(all, "p/a.jsonl", "a", [turn(1), turn(2)]);
  write(all, "p/b.jsonl", "b", [turn(1), turn(2), turn(3)]);
  await all.once();
  await all.shows([1, 2]);
  write(all, "p/a.jsonl", "a", [turn(4)]);
  await all.once();
  await all.shows([1, 3]);
});

test.for(["follows", "starts again"])(
  "a fork that was sent while it held only copies is cut when it goes on, and `forward` %s",
  { timeout: TIMEOUT_MS },
  async (how) => {
    const all = await team();
    write(all, "p/fork.jsonl", "b", [turn(1)]);
    const forwarder = all.follow();
    await all.shows([1]);
    write(all, "p/a.jsonl", "a", [turn(1), turn(2), turn(3)]);
    await all.shows([1, 2]);
    if (how === "starts again") await forwarder.kill().then(() => all.follow());
    write(all, "q/other.jsonl", "c", [turn(11)]);
    await all.shows([1, 1, 2]);
    write(all, "p/fork.jsonl", "b", [turn(2), turn(4), turn(5)]);
    await all.shows([1, 2, 3]);
  },
);
