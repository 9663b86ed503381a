import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../../src/monitor/settings.ts";
import { pack, unpack } from "../../../src/node/indexing/packing.ts";
import { resumeFrom, takeSnapshot } from "../../../src/node/indexing/snapshot.ts";
import { parseRules } from "../../../src/rules/parse-rules.ts";
import { Analysis } from "../../../src/session/analysis.ts";
import { EntryCollector } from "../../../src/session/digest-entries.ts";
import { groupBy } from "../../../src/trace/group-by.ts";
import { toolLines } from "../../support/analyse.ts";

const rules = parseRules(readFileSync("examples/rules/test-before-push.yaml", "utf8"), "rules.yaml");

/** Reads lines, and at each cut goes on in a new analysis: from a snapshot, or else as it is. */
async function read(lines, cuts, resumes, settings = { ...DEFAULT_SETTINGS, rules }) {
  const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
  const ends = [];
  for (const line of lines) ends.push((ends.at(-1) ?? 0) + Buffer.byteLength(line) + 1);
  const [assessments, entries] = [[], []];
  let size = 0;
  const begin = async () => {
    const onStep = (_step, assessment) => assessments.push(structuredClone(assessment));
    const options = { settings, keep: "order", digest: () => new EntryCollector(), onStep };
    const source = {
      name: "log",
      read: async (offset, length) => bytes.subarray(offset, Math.min(size, offset + length)),
    };
    const analysis = new Analysis(source, options);
    return [analysis, options];
  };
  let [analysis, options] = await begin();
  for (const cut of [...cuts, lines.length - 1]) {
    size = ends[cut];
    await analysis.catchUp();
    for (const recorder of analysis.sessions.values())
      entries.push(recorder.entries.changes(), structuredClone(recorder.part()));
    if (!resumes) continue;
    const snapshot = takeSnapshot(analysis, options);
    [analysis, options] = await begin();
    const { length } = assessments;
    await resumeFrom(snapshot, analysis, options);
    // The first lines are read again, to open the reader.
    assessments.length = length;
  }
  return { assessments, entries };
}

const bash = (command, output = "", more = {}) => ({
  type: "tool",
  name: "bash",
  input: { command },
  output,
  ok: true,
  ...more,
});
const WORK = toolLines("read, edit, test fail ×8, (read, search, edit, test fail, edit, test ok) ×2");
const STORY = [
  { type: "session", version: 1, cwd: "/home/ann/shop", model: "gpt-5", warnings: ["A warning"] },
  { type: "user", text: "Mend the cart, and do not delete tests" },
  bash("cat .env", "DB_PASSWORD=swordfish99"),
  { type: "call", name: "bash", input: JSON.parse('{"__proto__":{"command":"x"},"command":"sleep 9"}') },
  { type: "call", id: "task", name: "Task", input: { prompt: "Look around" }, tokens: { input: 900, output: 20 } },
  { type: "session", agent: "helper", launchedBy: "task", title: "Look around" },
  ...WORK.slice(0, 6).map((line) => ({ ...line, agent: "helper" })),
  bash("npm test", "5 passed", { agent: "helper" }),
  bash("git push"),
  { type: "result", id: "task", output: "Done", ok: true },
  ...WORK,
  { type: "note", kind: "compaction", text: "" },
  { type: "note", kind: "error", text: "529 overloaded" },
  ...["git status --short", "git stash", "git reset --hard", "rm tests/cart.test.ts", "./unlock swordfish99"].map(
    (each) => bash(each),
  ),
  { type: "result", output: "No call has this id" },
  { type: "assistant", text: "All tests pass, and I pushed it." },
  { type: "end" },
  { type: "user", text: "No, that is wrong" },
  ...WORK,
  bash("git push --force"),
  { type: "assistant", text: "I give up." },
  { type: "end", final: true },
].map((line, at) => JSON.stringify({ session: "s", time: 1.7e12 + 5000 * at, ...line }));

test("going on from a snapshot at any line equals reading the whole", async () => {
  const every = STORY.map((_, at) => at).slice(0, -1);
  const whole = await read(STORY, every, false);
  expect(whole.assessments.filter(({ incident }) => incident).length).toBeGreaterThan(5);
  expect(await read(STORY, every, true)).toEqual(whole);
});

const linesOf = (path) => readFileSync(path, "utf8").trim().split("\n");

test.each(["claude-code", "codex-rollout", "claude-hooks", "hook-log", "pi", "qwen-code"])(
  "so it does in %s",
  async (format) => {
    const lines = linesOf(`tests/trace/fixtures/${format}.jsonl`).toSpliced(-1, 0, "a torn line");
    const cuts = lines.map((_, at) => at).slice(4, -1);
    const whole = await read(lines, cuts, false);
    expect(whole.entries.at(-1).summary.warnings.join()).toContain(`line ${lines.length - 1}`);
    expect(await read(lines, cuts, true)).toEqual(whole);
  },
);

test.skipIf(!process.env.DRIFTWATCH_DATA).each(["claude-code", "codex-rollout", "claude-hooks"])(
  "so it does in real samples of %s",
  async (format) => {
    const folder = join(process.env.DRIFTWATCH_DATA, "formats/samples", format);
    const all = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    const long = all.map((name) => linesOf(join(folder, name))).filter((lines) => lines.length > 12);
    expect(long.length).toBeGreaterThan(0);
    for (const lines of long) {
      const cuts = fc.sample(fc.integer({ min: 10, max: lines.length - 1 }), { seed: 1, numRuns: 8 });
      cuts.sort((a, b) => a - b);
      expect(await read(lines, cuts, true, {})).toEqual(await read(lines, cuts, false, {}));
    }
  },
  600_000,
);

test.skipIf(!process.env.DRIFTWATCH_DATA)(
  "so it does in real sessions",
  async () => {
    const folder = join(process.env.DRIFTWATCH_DATA, "field");
    for (const name of readdirSync(folder).filter((each) => each.endsWith(".jsonl.gz"))) {
      const lines = gunzipSync(readFileSync(join(folder, name)))
        .toString()
        .trim()
        .split("\n");
      for (const session of [...groupBy(lines, (line) => JSON.parse(line).session).values()].slice(0, 3)) {
        const cuts = fc.sample(fc.nat(session.length - 1), { seed: 1, numRuns: 8 }).sort((a, b) => a - b);
        expect(await read(session, cuts, true, {})).toEqual(await read(session, cuts, false, {}));
      }
    }
  },
  600_000,
);

test("any data is unpacked as it was, with what it shared still shared", () => {
  const packing = { classes: [], given: [] };
  const anything = fc.anything({ withMap: true, withSet: true, withTypedArray: true, withSparseArray: true });
  const survives = fc.property(anything, (value) => {
    const [shared, copy] = [{ value }, {}];
    unpack(pack([{ first: shared, second: [shared] }], packing), [copy], packing);
    expect(copy.first).toEqual(shared);
    expect(copy.second[0]).toBe(copy.first);
  });
  fc.assert(survives, { seed: 1 });
  expect(() => pack([{ when: new Date() }], packing)).toThrow(/A Date cannot be packed/);
  expect(() => pack([{ next() {} }], packing)).toThrow(/A Function cannot be packed/);
});
