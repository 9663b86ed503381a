// The rows and sums that are kept up one change at a time, against what the same files give when read afresh.

import { mkdirSync, readdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { seededRandom } from "../../../src/health/random.ts";
import { Catalogue } from "../../../src/node/indexing/catalogue.ts";
import { namedRoot } from "../../../src/node/indexing/folders.ts";
import { Follower } from "../../../src/node/indexing/follower.ts";
import { forget } from "../../../src/node/indexing/forgetting.ts";
import { catchUp } from "../../../src/node/indexing/index-of.ts";
import { openPostgres } from "../../../src/node/store/postgres/postgres-store.ts";
import { openSqlite } from "../../../src/node/store/sqlite/sqlite-store.ts";
import { historyFrom } from "../../../src/runs/history/history.ts";
import { listTagsOf, pageOf } from "../../../src/runs/history/listing.ts";
import { loadPrices } from "../../../src/runs/history/prices.ts";
import { recordOf } from "../../../src/runs/history/record.ts";
import { digestOfOpen } from "../../../src/session/digest-of.ts";
import { Family } from "../../../src/session/family.ts";
import { blobSource } from "../../../src/trace/source.ts";
import { scratch } from "../../support/cli.ts";
import { claudeSession, DAY, fails, historyOf, passes, START, WRAPPED } from "../../support/history.ts";
import { describeOnPostgres } from "../../support/postgres-suite.ts";

const prices = await loadPrices();
const STEPS = [...WRAPPED, passes("ls"), ...Array(9).fill(fails("npm test", "TypeError: x is not a function"))];
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, one) => (typeof one === "number" ? Number(one.toPrecision(9)) : one)));

async function digestsIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const sources = names.map((name) => blobSource(join(folder, name), new Blob([readFileSync(join(folder, name))])));
  const family = new Family(sources, { keep: "text" });
  await family.read();
  return Promise.all(family.sessions().map(digestOfOpen));
}

/** Writes, grows or shrinks one session's file, its backup or its sub-agent. Some run past midnight. */
function changeAFile(folder, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const number = pick([0, 1, 2, 3, 4, 5]);
  const start = new Date(START + number * DAY).setHours(number % 2 ? 23 : 10, 59, 30);
  const options = { start, cwd: `/work/${number % 3 ? "shop" : "blog"}`, model: pick(["claude-sonnet-4-5", "own"]) };
  const { id, text } = claudeSession(number, STEPS.slice(0, pick([2, 3, 12])), options);
  const agent = text
    .replaceAll('"cwd"', `"isSidechain":true,"agentId":"a${number}","cwd"`)
    .replace(/(-aaaa[^"]*0-|toolu_)/g, "$1a");
  const [name, content] = pick([
    [`main/${id}.jsonl`, text],
    [`backup/${id}.jsonl`, text],
    [`main/${id}/subagents/agent-a${number}.jsonl`, agent],
  ]);
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  // A file that grows counts as active at that time.
  utimesSync(join(folder, name), 1, 1);
}

function agrees(create) {
  const setUp = async () => {
    const [connect, folder] = [await create(), realpathSync(scratch())];
    const [writer, reader] = [await connect(), await connect()];
    onTestFinished(() => Promise.all([writer.close(), reader.close()]));
    for (const name of ["main", "backup"]) mkdirSync(join(folder, name));
    const follow = (store, path) => new Follower(store, { roots: [namedRoot(path)], logs: false });
    // It reads no file, as a node that sees only what another has written.
    const view = async (path) => {
      const catalogue = new Catalogue(follow(reader, path));
      await catalogue.join();
      return catalogue;
    };
    return { folder, view, index: () => catchUp(follow(writer, folder)) };
  };

  test("History and its lists are those of the files, in each folder and in both", async () => {
    const [{ folder, view, index }, random] = [await setUp(), seededRandom(4)];
    for (let round = 0; round < 6; round++) {
      for (let change = 0; change < 4; change++) changeAFile(folder, random);
      await index();
      for (const path of [folder, join(folder, "backup")]) {
        const [catalogue, digests] = [await view(path), await digestsIn(path)];
        const midnight = new Date(START + 2 * DAY).setHours(0, 0, 0, 0);
        for (const filter of [{}, { project: "shop" }, { since: midnight }, { since: midnight + 10.5 * 3_600_000 }]) {
          const stored = historyFrom(await catalogue.history(filter), prices, filter.since);
          expect(rounded(stored)).toEqual(rounded(historyOf(digests, prices, filter)));
        }
        const records = digests.map(recordOf);
        for (const tag of new Set(records.flatMap(listTagsOf))) {
          const listed = await catalogue.records(catalogue.queryOf({}, [tag]), 50);
          const { rows } = pageOf(records, prices, { tags: [tag] });
          expect(listed.map(({ key }) => key).sort(), tag).toEqual(rows.map(({ key }) => key).sort());
        }
      }
    }
    const all = await (await view(folder)).list({});
    expect([all.length, all.some(({ members }) => members.length > 1)]).toEqual([6, true]);
  });

  test("forgetting every session leaves no row and no sum, in any scope", async () => {
    const [{ folder, view, index }, random] = [await setUp(), seededRandom(5)];
    for (let change = 0; change < 12; change++) changeAFile(folder, random);
    const [all, backup] = [await index(), await view(join(folder, "backup"))];
    expect((await backup.totals()).sessions[0]).toBeGreaterThan(0);
    await forget(all, await all.list({}), { forGood: true });
    await all.join();
    for (const catalogue of [all, backup]) {
      expect(await catalogue.history({})).toEqual({ latest: [], tallies: [], projects: [] });
    }
  });
}

describe("on SQLite", () => {
  agrees(() => {
    const path = join(scratch(), "store.db");
    return () => openSqlite(path);
  });
});

describeOnPostgres((postgres) => {
  agrees(async () => {
    const url = await postgres.database();
    return () => openPostgres(url);
  });
});
