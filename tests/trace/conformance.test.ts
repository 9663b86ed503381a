import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Analysis } from "../../src/session/analysis.ts";
import { FORMATS } from "../../src/trace/formats/index.ts";
import { jsonl } from "../support/analyse.ts";
import { FIXTURES, openFolder, recordsOf, seen, seenIn, seenInFile } from "../support/traces.ts";

const RUNS = Number(process.env.DRIFTWATCH_MUTATIONS ?? 60);
const PROMPT = "Fix the café test";
const STORY = {
  prompt: true,
  words: true,
  reply: true,
  statuses: ["failed", "ok"],
  outputs: ["1 failed", "a - b"],
  tokens: 330,
  cost: undefined,
  timed: true,
};
const UNSTATED = ["unknown", "unknown"];

/** Where a format cannot tell all of the story. */
const DEPARTURES = {
  "anthropic-messages": { timed: false },
  atif: { statuses: UNSTATED, cost: 0.5 },
  "claude-hooks": { words: false, tokens: undefined, timed: false },
  "claude-stream-json": { cost: 0.5 },
  "codex-exec-json": { prompt: false, timed: false },
  cursor: { statuses: UNSTATED, tokens: undefined, timed: false, outputs: ["", ""] },
  "gemini-stream-json": { statuses: ["failed", "unknown"] },
  "hook-log": { words: false, tokens: undefined },
  langfuse: { cost: 0.5 },
  "mini-swe-agent": { tokens: undefined, timed: false },
  "openai-chat": { statuses: UNSTATED, tokens: undefined, timed: false },
  opencode: { cost: 0.5 },
  pi: { cost: 0.5 },
  "step-log": { prompt: false, reply: false, tokens: undefined, timed: false, bare: true },
  "swe-agent": { statuses: UNSTATED, cost: 0.5, timed: false },
};

test("every format of agents' work has a fixture", () => {
  const ids = FORMATS.map(({ id }) => id).filter((id) => id !== "task" && id !== "review-result");
  expect(Object.keys(FIXTURES).sort()).toEqual(ids.sort());
});

test.each(["claude-code", "codex-rollout", "gemini-cli", "trace", "otlp", "step-log"])(
  "a file that begins as %s names another agent's format that it skips",
  async (first) => {
    for (const second of ["claude-code", "codex-rollout", "copilot-cli", "gemini-cli", "opencode", "otlp"]) {
      const { warnings } = await seenInFile(jsonl([...recordsOf(first), ...recordsOf(second)]));
      const skipped = expect.stringContaining(`Skipped records of ${second}, since the file begins as ${first}.`);
      expect(warnings).toEqual(first === second ? [] : [skipped]);
    }
  },
);

describe.each(Object.entries(FIXTURES))("%s", (format, text) => {
  const records = recordsOf(format);
  const isLines = text[1] !== "\n";
  const withoutWarnings = async (content) => ({ ...(await seenInFile(content)), warnings: [] });

  test("tells the story, whatever the file is called", async () => {
    const story = { ...STORY, ...DEPARTURES[format] };
    const session = await seenIn({ "holiday.csv": text });
    expect(session).toMatchObject({ format, cost: story.cost, warnings: [] });
    expect(session.tokens?.total).toBe(story.tokens);
    expect(session.title).toBe(story.prompt ? PROMPT : undefined);
    expect(session.notes).toEqual([
      ...(story.prompt ? [`prompt: ${PROMPT}`] : []),
      ...(story.reply ? ["reply: The sum subtracts."] : []),
    ]);
    expect(session.steps.map((step) => step.status)).toEqual(story.statuses);
    expect(session.steps.map((step) => step.said)).toEqual([story.words ? "I will run the suite." : "", ""]);
    for (const { time } of session.steps) {
      expect(time && new Date(time).toISOString().slice(0, 16)).toBe(story.timed ? "2026-03-01T10:00" : undefined);
    }
    if (story.bare) return;
    expect(session.steps.map((step) => step.label)).toEqual(["npm test", "cat sum.js"]);
    expect(session.steps.map((step) => step.output.replace("Exit code 1\n", ""))).toEqual(story.outputs);
  });

  test("gives the same when it is followed as it grows, in any chunks", async () => {
    const bytes = Buffer.from(text);
    const whole = await seenInFile(text);
    const cuts = fc.array(fc.nat(bytes.length), { maxLength: 25 });
    const property = fc.asyncProperty(cuts, fc.integer({ min: 20, max: 500 }), async (sizes, chunk) => {
      let size = 0;
      const read = async (offset, length) => bytes.subarray(offset, Math.min(size, offset + length));
      let reading = true;
      const source = { name: "file", read: (offset, length) => read(offset, reading ? chunk : length) };
      const analysis = new Analysis(source, { keep: "text" });
      for (size of [...sizes.sort((a, b) => a - b), bytes.length]) await analysis.catchUp();
      reading = false;
      const sessions = [...analysis.sessions.values()].map((recorder) => seen(recorder.session()));
      expect(await Promise.all(sessions)).toEqual([whole]);
    });
    await fc.assert(property, { seed: 4, numRuns: 12 });
  });

  const list = text[0] === "[" || isLines ? records : records[0];
  const lines = jsonl(text[0] === "[" ? [records] : records);
  const [first, ...rest] = lines.split(/(?<=\n)/);
  // A list has no lines to read again, so its text is the text as first read.
  test.each(
    Object.entries({
      "a byte-order mark": `\ufeff${text}`,
      CRLF: text.replaceAll("\n", "\r\n"),
      "blank lines": `\n${text.replaceAll("\n", "\n \n")}`,
      "no last newline": text.trim(),
      "a banner": `$ agent --json\n[warn] an update is available\n${text}`,
      "a torn last line": `${lines}${first.slice(0, 30)}`,
      "a torn line in the middle": [first, `${first.slice(0, 30)}\n`, ...rest].join(""),
      "unknown records": [jsonl([{ type: "novel" }]), first, jsonl([{ type: "novel", x: [1] }]), ...rest].join(""),
      "a pretty-printed list": JSON.stringify(list, null, 2),
      "one line": JSON.stringify(list),
      "Python's NaN": text.replace("{", '{"score": NaN, "note": "NaN, NaN",'),
      gzip: gzipSync(text),
    }),
  )("gives the clean result with %s", async (_, untidy) => {
    expect(await withoutWarnings(untidy)).toEqual(await withoutWarnings(text));
  });

  test("gives results or a clear error when its bytes are damaged", async () => {
    const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(40), fc.string({ maxLength: 3 })), { maxLength: 4 });
    const damage = (all) => all.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), text);
    await fc.assert(fc.asyncProperty(edits.map(damage), expectResultsOrError), { seed: 4, numRuns: RUNS });
  });

  test("gives results or a clear error when a text is a deeply nested list", async () => {
    const deep = "[".repeat(1e4) + "]".repeat(1e4);
    for (const { 0: value, index } of text.matchAll(
      /(?<="(?:content|output|text|command|input|llm_text|stringValue|observation)": ?)"[^"\\]*"/g,
    )) {
      await expectResultsOrError(text.slice(0, index) + deep + text.slice(index + value.length));
    }
  });

  test("gives results or a clear error when any of its values is replaced", async () => {
    const values = [];
    JSON.stringify(records, (_, value) => values[values.push(value) - 1]);
    const odd = fc.constantFrom(
      null,
      undefined,
      "",
      -1,
      1e308,
      true,
      [],
      [null],
      [[]],
      {},
      { toString: 0 },
      "__proto__",
    );
    const swaps = fc.array(fc.tuple(fc.nat(values.length), fc.oneof(odd, fc.constantFrom(...values))), {
      maxLength: 4,
    });
    const mutate = (all) => {
      const places = new Map(all);
      let at = 0;
      const swap = (_, value) => (places.has(++at) ? structuredClone(places.get(at)) : value);
      return records.map((record) => `${JSON.stringify(record, swap)}\n`).join("");
    };
    await fc.assert(fc.asyncProperty(swaps.map(mutate), expectResultsOrError), { seed: 4, numRuns: RUNS });
  });
});

/** Anything but an `InputError` is thrown on by the reading, or by reading the text again. */
async function expectResultsOrError(content) {
  const { sessions, problems } = await openFolder({ file: content });
  expect(sessions.length + problems.length).toBeGreaterThan(0);
  for (const session of sessions) await seen(session);
}
