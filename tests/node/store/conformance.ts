// What every implementation of the store must do.
import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { FORWARDED_LOGS } from "../../../src/live/forwarding.ts";
import { asksOfEntries, entryFilter, SCRIPTED_TAG, searchable } from "../../../src/live/search.ts";
import { parseQuery } from "../../../src/live/search-query.ts";
import { SCOPES } from "../../../src/node/store/catalogue-store.ts";
import { positionOf, retirePosition, savePosition } from "../../../src/node/store/positions.ts";
import { changeSteering, STEERING, stopAskedBy } from "../../../src/node/store/steering.ts";

const bytes = (text) => new TextEncoder().encode(text);
const stored = (id, startedAt = 1e12) => ({ part: { summary: { id, startedAt } }, changedAt: 1, grew: false });
const step = (text, more = {}) => ({ kind: "step", step: 1, text, ...more });
const ALL = { among: { scopes: [0] }, parts: { lowest: 0, highest: 2 ** 32 - 1 } };
const record = { project: "shop", steps: 1, usage: [], measures: [], statuses: {}, incidents: [] };

/** `create` gives a function that connects to one new, empty store. Each connection stands for a process. */
export function conforms(create) {
  let [connect, store] = [];
  beforeEach(async () => {
    connect = await create();
    store = await connect();
  });
  const textOf = async (name, from = store) => {
    const { id, size } = await from.log(name);
    return new TextDecoder().decode(await from.readLog(id, 0, size));
  };
  const save = (file, session, entries, startedAt?) =>
    store.write(async (writer) => {
      const id = await writer.savePart(file, stored(session, startedAt), entries.length);
      await writer.saveEntries(id, [...entries.entries()]);
      const joined = { id: id * SCOPES, members: [id], record, tags: [`file:${file}`], liveUntil: 0 };
      await writer.replaceSessions([id], [joined], 1);
      return id;
    });
  const search = async (text, more = {}) =>
    (await store.search({ ...parseQuery(text, 0), ...ALL, limit: 100, ...more })).map(({ entry }) => entry.text);

  test("any range of a log is those bytes of what was appended", async () => {
    const pieces = [Buffer.of(0, 255, 0), Buffer.alloc(300_000, "abcdefg"), Buffer.of(), Buffer.from("end")];
    for (const piece of pieces) await store.write((writer) => writer.append("log", piece, 5));
    const [whole, log] = [Buffer.concat(pieces), await store.log("log")];
    expect(log).toMatchObject({ name: "log", size: whole.length, modified: 5 });
    const reads = fc.asyncProperty(fc.nat(whole.length + 9), fc.nat(whole.length), async (offset, length) => {
      return whole.subarray(offset, offset + length).equals(await store.readLog(log.id, offset, length));
    });
    await fc.assert(reads, { seed: 1 });
    expect([await store.logs("lo"), await store.logs("log/")]).toEqual([[log], []]);
    await store.write((writer) => writer.removeLog("log").then(() => writer.append("log", bytes("new"), 6)));
    expect([await textOf("log"), (await store.log("log")).id === log.id]).toEqual(["new", false]);
  });

  test("a file or log has one snapshot, which goes with the log or when it expires", async () => {
    const snapshot = (size) => ({ size, maker: "me", expires: 10 * size, bytes: Buffer.of(0, size) });
    const all = () => Promise.all(["a", "b", "c", "d"].map((name) => store.snapshot(name)));
    await store.write(async (writer) => {
      await writer.append("b", bytes("12"), 0);
      for (const name of ["a", "b", "c", "d"]) await writer.saveSnapshot(name, snapshot(1));
      await writer.saveSnapshot("a", snapshot(2));
      await writer.removeLog("b");
      await writer.saveSnapshot("c", undefined);
    });
    expect(await all()).toEqual([snapshot(2), undefined, undefined, snapshot(1)]);
    await store.write((writer) => writer.forgetExpired(15));
    expect(await all()).toEqual([snapshot(2), undefined, undefined, undefined]);
  });

  test("a delivered alert is remembered for a time, and one that waits for good", async () => {
    const remembered = async (after) => {
      await store.write((writer) => writer.forgetExpired(Date.now() + after * 24 * 3_600_000));
      return Promise.all(["sent", "covered", "waiting"].map((id) => store.hasAlert(id)));
    };
    await store.write(async (writer) => {
      for (const id of ["sent", "waiting"]) await writer.raiseAlert(id, {}, Date.now());
      await writer.raiseAlert("covered", undefined, Date.now());
      await writer.settleAlert("sent");
    });
    expect(await remembered(89)).toEqual([true, true, true]);
    expect(await remembered(91)).toEqual([false, false, true]);
  });

  test("a delivered stop and a retired position expire, and what still waits does not", async () => {
    const [stop, note] = [
      { reason: "Stopped.", delivered: true },
      { id: "1", text: "Use pnpm" },
    ];
    const sessions = {
      met: { stop, notes: [] },
      noted: { stop, notes: [note] },
      unmet: { stop: stopAskedBy(), notes: [] },
    };
    const logs = ["retired", "kept"].map((name) => FORWARDED_LOGS + name);
    await store.write(async (writer) => {
      for (const [session, steering] of Object.entries(sessions)) await changeSteering(writer, session, () => steering);
      for (const log of logs) await savePosition(writer, log, { hash: "h" });
      await retirePosition(writer, logs[0]);
    });
    expect(await positionOf(store, logs[0])).toEqual({ hash: "h" });
    await store.write((writer) => writer.forgetExpired(Date.now() + 91 * 24 * 3_600_000));
    expect([...(await store.list(STEERING)).keys()]).toEqual(["noted", "unmet"]);
    expect(await Promise.all(logs.map((log) => positionOf(store, log)))).toEqual([undefined, { hash: "h" }]);
  });

  const push = (texts, key?, from = store) => {
    const appends = Object.entries(texts).map(([log, text]) => ({ log, header: bytes("^"), bytes: bytes(text) }));
    return from.push({ key: key && { name: key, body: JSON.stringify(texts).slice(0, 99) }, appends });
  };

  test("pushes from many processes are each stored whole, once, behind one header", async () => {
    const other = await connect();
    const long = "x".repeat(300_000);
    const texts = (n) => (n % 2 ? { a: `<${n}>`, b: `<${n}>` } : { b: `<${n}>`, a: n === 8 ? long : `<${n}>` });
    const sent = [store, other, store].flatMap((from) =>
      Array.from({ length: 20 }, (_, n) => push(texts(n), `k${n}`, from)),
    );
    const logs = (await Promise.all(sent)).flat();
    const whole = { a: await textOf("a"), b: await textOf("b") };
    const expected = ["^", ...Array.from({ length: 20 }, (_, n) => `<${n}>`)].sort();
    expect(whole.b.split(/(?=<)/).sort()).toEqual(expected);
    expect(whole.a.replace(long, "<8>").split(/(?=<)/).sort()).toEqual(expected);
    const tails = logs.filter(({ tail }) => tail?.length);
    expect([logs.length, tails.length]).toEqual([120, 40]);
    for (const { name, size, tail } of tails)
      expect(whole[name].slice(size - tail.length, size)).toBe(Buffer.from(tail).toString());
  });

  test("a key is refused for another body, until it is forgotten", async () => {
    await push({ a: "1" }, "key");
    expect([await push({ a: "2", b: "2" }, "key"), await textOf("a"), await store.log("b")]).toEqual([
      undefined,
      "^1",
      undefined,
    ]);
    const forget = (time) => store.write((writer) => writer.forgetPushKeys(time));
    expect([await forget(Date.now() - 60_000), await forget(Date.now() + 1)]).toEqual([false, true]);
    await push({ a: "2" }, "key");
    expect(await textOf("a")).toBe("^12");
  });

  test("a document expires at the time that its latest write gave, if any", async () => {
    await store.write(async (writer) => {
      await writer.put("other", "old", 0);
      for (const key of ["old", "renewed", "kept"]) await writer.put("some", key, 1, 1000);
      await writer.put("some", "renewed", 2, 3000);
      await writer.put("some", "kept", 3);
    });
    const forget = () => store.write((writer) => writer.forgetExpired(2000));
    expect([await forget(), await forget(), await store.get("other", "old")]).toEqual([true, false, 0]);
    expect([...(await store.list("some")).keys()]).toEqual(["kept", "renewed"]);
  });

  test("a log has an owner from an append until it is released, and waits for one once it is woken", async () => {
    await store.join(async () => ({}));
    const own = async () => (await store.ownLogs()).map(({ name }) => name).sort();
    const logs = await push({ a: "1", b: "1" });
    await push({ b: "2" });
    await store.write((writer) => writer.releaseLogs(logs));
    expect([await own(), await store.adoptLogs(9)]).toEqual([["b"], []]);
    const next = await store.write((writer) => writer.wakeLogs(0));
    expect(await store.write((writer) => writer.wakeLogs(next))).toBeUndefined();
    expect([await store.adoptLogs(9), await own()]).toMatchObject([[{ name: "a", size: 2 }], ["a", "b"]]);
  });

  test("a transaction that fails leaves nothing, and spoils none beside it", async () => {
    const write = (text, fails) =>
      store.write(async (writer) => {
        await writer.append("log", bytes(text), 0);
        await writer.put("kind", text, 1);
        expect(await store.get("kind", text)).toBeUndefined();
        if (fails) throw new Error("no");
      });
    const outcomes = await Promise.allSettled([write("a"), write("b", true), write("c")]);
    expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect([...(await textOf("log"))].sort()).toEqual(["a", "c"]);
    expect([...(await store.list("kind")).keys()]).toEqual(["a", "c"]);
  });

  test.each([[undefined], [["a", "b"]]])(
    "writers at once lose no update, see one order, and hear of each other (locks: %s)",
    async (locks) => {
      const other = await connect();
      let heard = 0;
      store.watch(() => heard++);
      const count = (from) =>
        from.write(
          async (writer) => {
            const next = ((await writer.get("kind", "count\0")) ?? 0) + 1;
            await writer.put("kind", "count\0", next);
            await writer.append("log", bytes(`${next} `), 0);
          },
          "durable",
          from === other ? locks?.toReversed() : locks,
        );
      await Promise.all(Array.from({ length: 30 }, (_, at) => count(at % 2 ? store : other)));
      const expected = Array.from({ length: 30 }, (_, at) => `${at + 1} `).join("");
      expect([await textOf("log"), await textOf("log", other)]).toEqual([expected, expected]);
      await expect.poll(() => heard, { timeout: 10_000 }).toBeGreaterThan(0);
    },
  );

  test("a key may be any text, of any length", async () => {
    const key = `\0'\ud800${randomBytes(8000).toString("hex")}`;
    for (const value of [1, 2]) await store.write((writer) => writer.put("kind", key, value));
    expect([await store.get("kind", key), await store.list("kind")]).toEqual([2, new Map([[key, 2]])]);
    const id = await save("file", key, [step(key.slice(3))]);
    expect(await store.partIds("file")).toEqual(new Map([[key, id]]));
  });

  test("a part keeps its id, and its entries are replaced, cut and removed with it", async () => {
    const failed = step("npm test", { status: "failed", error: "TypeError", errorClass: "TypeError", time: 7 });
    const id = await save("file", "a", [step("alpha"), failed, step("gamma")]);
    const other = await save("file", "b", [step("beta")]);
    expect(await save("file", "a", [step("delta"), failed])).toBe(id);
    expect(await store.entries(id)).toEqual([step("delta"), failed]);
    expect([await search("alpha"), await search("gamma"), await search("delta")]).toEqual([[], [], ["delta"]]);
    await store.write((writer) => writer.saveCheckpoint("file", { size: 9 }, ["b"]));
    expect(await store.parts([id, other])).toEqual([
      { ...stored("b"), id: other, file: "file", checkpoint: { size: 9 } },
    ]);
    expect([await search("delta"), await store.partIds("file")]).toEqual([[], new Map([["b", other]])]);
    await store.write((writer) => writer.removeFile("file"));
    await store.erase();
    expect([await store.checkpoints(), await search("beta")]).toEqual([new Map(), []]);
  });

  test("a session that turns out to be scripted is still listed, and leaves History's rows and sums", async () => {
    const [, part] = [await save("own", "s", []), await save("example", "s", [])];
    const query = { scopes: [0] };
    const counts = async () => [
      (await store.sessions(query, { limit: 9 })).length,
      (await store.records(query, { limit: 9 })).length,
      await store.countSessions(query, 9),
      (await store.tallies([0]))[0].sums[""][0],
      (await store.projectSums([0]))[0][1].sessions[0],
    ];
    expect(await counts()).toEqual([2, 2, 2, 2, 2]);
    const scripted = { id: part * SCOPES, members: [part], record, tags: [SCRIPTED_TAG], liveUntil: 0 };
    for (const version of [2, 3]) {
      await store.write((writer) => writer.replaceSessions([part], [scripted], version));
      expect(await counts()).toEqual([2, 1, 1, 1, 1]);
    }
  });

  test("a search gives the latest first, goes on where it stopped, and keeps to its parts", async () => {
    const late = await save("late", "s", [step("hit 3"), step("hit 4")], 2e12);
    await save("early", "s", [step("hit 1"), step("hit 2")], 1e12);
    expect(await search("hit")).toEqual(["hit 4", "hit 3", "hit 2", "hit 1"]);
    expect(await search("hit", { from: { part: late, place: 1 }, limit: 2 })).toEqual(["hit 3", "hit 2"]);
    expect(await search("hit", { parts: { ...ALL.parts, ids: [late] } })).toEqual(["hit 4", "hit 3"]);
    expect(await search("hit", { among: { scopes: [0], tags: [["file:other", "file:early"]] } })).toEqual([
      "hit 2",
      "hit 1",
    ]);
    expect(await search("hit", { among: { scopes: [1] } })).toEqual([]);
  });

  test("a search finds old hits behind many entries that have few, or none", async () => {
    const texts = Array.from({ length: 2000 }, (_, at) => (at % 400 === 0 ? `rare ${at}` : `other ${at}`));
    await save(
      "file",
      "s",
      texts.map((text) => step(text)),
    );
    expect(await search("rare", { limit: 3 })).toEqual(["rare 1600", "rare 1200", "rare 800"]);
    expect([await search("5", { limit: 1 }), await search("absent", { limit: 1 })]).toEqual([["other 5"], []]);
  });

  test("any query finds what the page finds in the same entries", async () => {
    const word = fc.constantFrom(
      "pip",
      "pipe",
      "Install",
      "café",
      "CAFE",
      "東京",
      "京",
      "a_b",
      "OR",
      "§failed",
      "x.ts",
      "'",
      "(",
      "\0",
    );
    const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
    const fields = { text, error: text, status: fc.constantFrom("ok", "failed"), time: fc.constantFrom(1e12, 2e12) };
    const entry = fc.record({ ...fields, files: text.map((words) => words.replace(" ", "\n")) });
    const entries = fc.sample(entry, { numRuns: 80, seed: 2 }).map((each) => step(each.text, each));
    await save("file", "s", entries);
    const term = fc.oneof(
      word,
      word.map((each) => `${each}*`),
      word.map((each) => `file:${each}`),
      text.map((words) => `"${words}"`),
      fc.constantFrom("failed:", "failed:no", "since:2020-01", "before:2020-01-01"),
    );
    const agrees = fc.asyncProperty(fc.array(term, { minLength: 1, maxLength: 3 }), async (terms) => {
      const query = parseQuery(terms.join(" "), 0);
      fc.pre(asksOfEntries(query));
      const places = entries.flatMap((each, place) => (entryFilter(query, 1e12)(searchable(each)) ? place : []));
      expect((await store.search({ ...query, ...ALL, limit: 100 })).map(({ place }) => place)).toEqual(
        places.reverse(),
      );
    });
    await fc.assert(agrees, { seed: 3, numRuns: 300 });
  });

  test("an alert is raised once, claimed by one, and due again until it is delivered", async () => {
    const other = await connect();
    const claim = (now, from = store) => from.write((writer) => writer.claimAlerts(now, now + 10, 5));
    await store.write(async (writer) => {
      for (const body of [{ n: 1 }, { n: 2 }]) await writer.raiseAlert("a", body, 100);
      await writer.raiseAlert("silent", undefined, 100);
    });
    expect((await Promise.all([claim(100), claim(100, other)])).flat()).toEqual([
      { id: "a", body: { n: 1 }, attempts: 1 },
    ]);
    expect([await store.hasDueAlert(109), await claim(110)]).toMatchObject([false, [{ attempts: 2 }]]);
    await store.write((writer) => writer.settleAlert("a", 500));
    expect([await claim(499), await claim(500)]).toMatchObject([[], [{ attempts: 3 }]]);
    await store.write((writer) => writer.settleAlert("a").then(() => writer.raiseAlert("a", { n: 3 }, 0)));
    expect([await claim(9999), await store.hasAlert("a"), await store.hasAlert("silent")]).toEqual([[], true, true]);
  });
}
