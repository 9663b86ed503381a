import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { historyFrom, sourceOf } from "../../src/runs/history/history.ts";
import { recordOf } from "../../src/runs/history/record.ts";
import { digestOfOpen } from "../../src/session/digest-of.ts";
import { Family } from "../../src/session/family.ts";
import { blobSource } from "../../src/trace/source.ts";

export const DAY = 86_400_000;
export const START = Date.UTC(2026, 4, 4, 12);

export const passes = (command, output = "done") => ({ name: "Bash", input: { command }, output });
export const fails = (command, error) => ({ ...passes(command, `Exit code 1\n${error}`), failed: true });
export const WRAPPED = [
  fails("rtk bun run test 2>&1", "error: unrecognized subcommand 'bun'"),
  passes("bun run test 2>&1 | tail -5", "12 pass\n0 fail"),
];

/** A Claude Code session. Each step takes ten seconds, and a request of 1,000 fresh tokens and 100 of output. */
export function claudeSession(number, steps, options = {}) {
  const { cwd = "/work/shop", model = "claude-sonnet-4-5", start = START + number * DAY, usage } = options;
  const sessionId = `0000${String(number).padStart(4, "0")}-aaaa-4bbb-8ccc-5d1e7f3a9b20`;
  const line = (at, type, message) => {
    const timestamp = new Date(start + at * 5000).toISOString();
    const links = { parentUuid: at === 0 ? null : `${sessionId}-${at - 1}`, uuid: `${sessionId}-${at}` };
    return `${JSON.stringify({ ...links, sessionId, cwd, type, timestamp, message: { role: type, ...message } })}\n`;
  };
  const lines = steps.flatMap(({ name, input, output, failed, usage: own }, at) => {
    const id = `toolu_${number}_${at}`;
    const counts = { input_tokens: 1000, output_tokens: 100, ...usage, ...own };
    const content = [{ type: "tool_use", id, name, input }];
    return [
      line(2 * at + 1, "assistant", { id: `msg_${id}`, model, usage: counts, content }),
      line(2 * at + 2, "user", {
        content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }],
      }),
    ];
  });
  return { id: sessionId, text: line(0, "user", { content: `Task ${number}` }) + lines.join("") };
}

export async function opened({ id, text }) {
  const family = new Family([blobSource(`${id}.jsonl`, new Blob([text]))], { keep: "text" });
  await family.read();
  return family.sessions()[0];
}

export const digestsOf = (sessions) => Promise.all(sessions.map(async (one) => digestOfOpen(await opened(one))));

export const several = (count, steps, options) =>
  Array.from({ length: count }, (_, at) => claudeSession(at, steps, options));

/** Puts sessions where Claude Code would, and gives their files. */
export function saveSessions(home, sessions) {
  return sessions.map(({ id, text }) => {
    const file = join(home, ".claude/projects/shop", `${id}.jsonl`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  });
}

export const historyOf = (digests, prices, filter = {}, dealtWith = {}) =>
  historyFrom(sourceOf(digests.map(recordOf), filter), prices, filter.since, dealtWith);
