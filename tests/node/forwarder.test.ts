// Files that change between the forwarder's look at them and their turn. No watcher tells it of anything here.
import { appendFileSync, mkdirSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Forwarder } from "../../src/node/forward/forwarder.ts";
import { jsonl } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { claudeReply, claudeUser, toolResult, toolUse } from "../support/records.ts";

const SECRET = "tr0ub4dor-horse";
const [NAMING, USING] = [`DB_PASSWORD=${SECRET}`, `./unlock ${SECRET}`];
const [OWN, SCOUT, OTHER] = ["p/a.jsonl", "p/a/subagents/agent-scout.jsonl", "p/other.jsonl"];
const FIELDS = { [OWN]: {}, [SCOUT]: { isSidechain: true, agentId: "scout" }, [OTHER]: { sessionId: "other" } };

function laptop({ once = false } = {}) {
  const folder = realpathSync(scratch());
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const hooks = { onSend() {} };
  const batches = [];
  const link = {
    positions: async (files) => files.map(() => null),
    async send(batch) {
      batches.push(batch);
      hooks.onSend();
      return batch.to;
    },
  };
  const identity = { hash: (text) => `${text.length}`, fileOf: (path) => ({ machine: "m", key: path, path }) };
  const forwarder = new Forwarder(link, identity, { since: 0, once }, expect.unreachable);
  const pathOf = (name) => join(folder, name);
  let turns = 0;
  return Object.assign(hooks, {
    pathOf,
    step: () => forwarder.step(),
    notice: (...names) => names.map((name) => forwarder.notice(pathOf(name))),
    /** Adds a turn for each text. The file that was written last has its turn first. */
    write(name, ...texts) {
      const lines = texts.flatMap((text) => {
        const n = ++turns;
        const turn = [
          claudeUser(text),
          claudeReply([toolUse(`t${n}`)], { id: `m${n}` }),
          claudeUser([toolResult(`t${n}`)]),
        ];
        return turn.map((line, at) => ({ ...line, uuid: `${n}-${at}`, sessionId: "a", ...FIELDS[name] }));
      });
      mkdirSync(dirname(pathOf(name)), { recursive: true });
      appendFileSync(pathOf(name), lines.length > 0 ? jsonl(lines) : "");
      utimesSync(pathOf(name), new Date(), new Date(Date.now() + 1000 * turns));
    },
    async uses() {
      while (await forwarder.step());
      return JSON.stringify(batches).match(/\.\/unlock [^\s"]+/g);
    },
  });
}

test("a file that was empty at the survey is surveyed again before it is sent", async () => {
  const { write, notice, step, uses } = laptop();
  write(SCOUT);
  write(OWN, NAMING);
  notice(OWN, SCOUT);
  await step();
  write(SCOUT, USING);
  expect(await uses()).toEqual(["./unlock [masked"]);
});

test("a secret is learnt from a relative whose change has not been noticed", async () => {
  const { write, notice, uses } = laptop();
  write(OWN, "Go on");
  write(SCOUT, "Look around");
  notice(OWN, SCOUT);
  await uses();
  write(OWN, NAMING);
  write(SCOUT, USING);
  notice(SCOUT);
  expect(await uses()).toEqual(["./unlock [masked"]);
});

test("a sub-agent that is noticed while its parent is read holds the parent back", async () => {
  const { write, notice, step, uses } = laptop();
  write(OWN, USING);
  notice(OWN);
  write(SCOUT, NAMING);
  setImmediate(notice, SCOUT);
  await step();
  expect(await uses()).toEqual(["./unlock [masked"]);
});

test("a file that is replaced by another session's joins that one", async () => {
  const { write, notice, uses, pathOf } = laptop();
  write(OWN, NAMING);
  mkdirSync(dirname(pathOf(SCOUT)), { recursive: true });
  writeFileSync(pathOf(SCOUT), jsonl([{ ...claudeUser("Alone"), sessionId: "b" }]));
  notice(OWN, SCOUT);
  await uses();
  writeFileSync(pathOf(SCOUT), "");
  write(SCOUT, USING);
  notice(SCOUT);
  expect(await uses()).toEqual(["./unlock [masked"]);
});

test("a secret is remembered when the file that named it has gone", async () => {
  const { write, notice, uses, pathOf } = laptop();
  write(OWN, NAMING);
  write(SCOUT, "Look around");
  notice(OWN, SCOUT);
  await uses();
  rmSync(pathOf(OWN));
  write(OTHER, "Something else");
  write(SCOUT, USING);
  notice(OWN, OTHER, SCOUT);
  expect(await uses()).toEqual(["./unlock [masked"]);
});

test("with `once`, a session that keeps growing has one turn", async () => {
  const all = laptop({ once: true });
  all.write(OWN, "Go on");
  all.notice(OWN);
  all.onSend = () => {
    all.write(OWN, "And on");
    all.notice(OWN);
  };
  expect([await all.step(), await all.step()]).toEqual([true, false]);
});
