import { describe, expect, onTestFinished, test } from "vitest";
import { openPostgres } from "../../../src/node/store/postgres/postgres-store.ts";
import { StoreUnavailable } from "../../../src/node/store/unavailable.ts";
import { describeOnPostgres } from "../../support/postgres-suite.ts";
import { conforms } from "./conformance.ts";

test.each(["mysql://me:hunter2@127.0.0.1/db", "postgres://me:hunter2/x@127.0.0.1/db", "hunter2"])(
  "the address %s is refused without being shown",
  async (url) => {
    const { message } = await openPostgres(url).catch((error) => error);
    expect(message).toMatch(/must have the form/);
    expect(message).not.toMatch(/hunter2/);
  },
);

describeOnPostgres((postgres) => {
  const opened = [];
  const create = async () => {
    const url = await postgres.database();
    onTestFinished(() => Promise.all(opened.splice(0).map((store) => store.close())));
    const connect = async () => {
      const store = await openPostgres(url);
      opened.push(store);
      return store;
    };
    return Object.assign(connect, { url });
  };
  describe("the store", () => conforms(create));

  test("nodes that start together make the schema once, and a newer one is refused", async () => {
    const connect = await create();
    await Promise.all(Array.from({ length: 6 }, connect));
    await postgres.query("INSERT INTO driftwatch.versions VALUES (99)", connect.url);
    await expect(connect()).rejects.toThrow(/newer Driftwatch/);
  });

  test("a log stays with a node that is up, which answers questions of any size, and then passes on", async () => {
    const connect = await create();
    const [first, second] = [await openPostgres(connect.url), await connect()];
    await Promise.all([first.join(async (question) => [question]), second.join(async () => 0)]);
    const push = async (store, log) =>
      (await store.push({ appends: [{ log, header: Buffer.of(), bytes: Buffer.of(1) }] }))[0];
    for (const log of ["a", "b", "c"]) expect((await push(first, log)).owner).toBeUndefined();
    const { owner } = await push(second, "a");
    expect([(await second.claimLog("b", false)).owner, await second.adoptLogs(9)]).toEqual([owner, []]);
    const questions = ["", "😀\0".repeat(9000), "x".repeat(30_000)];
    expect(await Promise.all(questions.map((each) => second.ask(owner, each)))).toEqual(
      questions.map((each) => [each]),
    );
    expect((await second.claimLog("c", true)).owner).toBeUndefined();
    await first.close();
    expect([await second.ask(owner, "?"), (await push(second, "a")).owner]).toEqual([undefined, undefined]);
    expect(await second.adoptLogs(9)).toMatchObject([{ name: "b" }]);
  });

  test("while the database is down it is unavailable, and afterwards nodes hear of each other again", async () => {
    const connect = await create();
    const [store, other] = [await connect(), await connect()];
    let seen = 0;
    other.watch(async () => {
      seen = await other.get("kind", "key").catch(() => seen);
    });
    await store.write((writer) => writer.put("kind", "key", 1));
    await postgres.crash();
    await expect(store.write((writer) => writer.put("kind", "key", 2))).rejects.toThrow(StoreUnavailable);
    await postgres.start();
    await expect.poll(() => seen, { timeout: 10_000 }).toBe(1);
    await store.write((writer) => writer.put("kind", "key", 3));
    await expect.poll(() => seen, { timeout: 10_000 }).toBe(3);
  });
});
