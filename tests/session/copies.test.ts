import { expect, test } from "vitest";
import { findCopies } from "../../src/session/copies.ts";
import { headOf } from "../../src/session/head.ts";
import { bytesSource } from "../../src/trace/source.ts";
import { jsonl } from "../support/analyse.ts";
import { claudeReply, claudeUser, toolResult, toolUse } from "../support/records.ts";
import { openFolder } from "../support/traces.ts";

const stamp = (name, second) => ({
  uuid: name.padStart(36, "0"),
  timestamp: new Date(1.8e12 + 1000 * second).toISOString(),
  cwd: "/shop",
});
/** A prompt and one step of 100 tokens, at the nth minute. */
const turn = (n) => [
  claudeUser(`Task ${n}`, stamp(`p${n}`, 60 * n)),
  claudeReply([toolUse(`t${n}`)], { id: `m${n}`, usage: { input_tokens: 100 }, ...stamp(`a${n}`, 60 * n + 1) }),
  claudeUser([toolResult(`t${n}`)], stamp(`r${n}`, 60 * n + 2)),
];
const turns = (...numbers) => numbers.flatMap(turn);
const boundary = (n) => ({ type: "system", subtype: "compact_boundary", parentUuid: null, ...stamp(`c${n}`, 60 * n) });
const of = (sessionId, lines, fields = {}) => lines.map((line) => ({ ...line, sessionId, ...fields }));
const branched = (sessionId, lines) =>
  lines.map((line) => ({ ...line, forkedFrom: { sessionId, messageUuid: line.uuid } }));
const renamed = (lines) => lines.map((line) => ({ ...line, uuid: `f${line.uuid.slice(1)}` }));
const aside = (lines, agentId = "aside_question-1") => of("z", lines, { isSidechain: true, agentId });

const orders = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

test.each([
  ["a fork", [of("z", turns(1, 2, 3)), of("a", turns(1, 2, 4))], { z: 3, a: 1 }],
  ["a fork of a session that ended", [of("z", turns(1, 2)), of("a", turns(1, 2, 4))], { z: 2, a: 1 }],
  ["a fork that has done nothing", [of("z", turns(1, 2)), of("a", branched("z", turns(1, 2)))], { z: 2 }],
  ["a fork alone", [of("a", [...branched("z", turns(1, 2)), ...turns(4)])], { a: 3 }],
  ["two forks of a deleted session", [of("b", turns(1, 2, 3)), of("a", turns(1, 2, 4))], { b: 3, a: 1 }],
  [
    "a fork of a fork",
    [of("z", turns(1, 2)), of("b", turns(1, 3, 4)), of("a", turns(1, 3, 5, 6))],
    { z: 2, b: 2, a: 2 },
  ],
  [
    "a branch that went on before its original",
    [of("z", turns(1, 5)), of("a", [...branched("z", turns(1)), ...turns(2)])],
    { z: 2, a: 1 },
  ],
  [
    "a branch written twice",
    [of("z", turns(1, 2)), of("a", [...branched("z", turns(1, 2)), ...turns(1, 2, 3)])],
    { z: 2, a: 1 },
  ],
  [
    "a branch with new uuids",
    [of("z", turns(1, 2)), of("a", [...renamed(branched("z", turns(1))), ...turns(3)])],
    { z: 2, a: 1 },
  ],
  [
    "a resume that keeps the old id on its copy",
    [of("z", turns(1, 2, 5)), [...of("z", turns(1, 2)), ...of("a", turns(3))]],
    { z: 3, a: 1 },
  ],
  [
    "forks made after a compaction",
    [
      of("z", [...turns(1), boundary(3), ...turns(4, 5)]),
      of("y", turns(2)),
      of("a", [boundary(3), ...turns(4, 6)]),
      of("b", [boundary(3), ...turns(4, 7)]),
    ],
    { z: 3, y: 1, a: 1, b: 1 },
  ],
  ["a side question", [of("z", turns(1, 2, 4)), aside(turns(1, 2, 3))], { z: 4 }],
  ["a side question with new uuids", [of("z", turns(1, 2, 4)), aside([...renamed(turns(2)), ...turns(3)])], { z: 4 }],
  [
    "an agent that starts at its parent's reply",
    [of("z", turns(1)), aside([...turns(1).slice(1), ...turns(2)], "a1")],
    { z: 2 },
  ],
  ["an older backup", [of("z", turns(1, 2)), of("z", turns(1, 2, 3)), of("a", turns(1, 4))], { z: 3, a: 1 }],
  [
    "a folder copied with its agent",
    [of("z", turns(1)), of("z", turns(1)), aside(turns(2), "a1"), aside(turns(2), "a1")],
    { z: 2 },
  ],
])("%s counts each record once, in every order of the files", async (_, files, expected) => {
  for (const order of orders(files)) {
    const { sessions } = await openFolder(Object.fromEntries(order.map((lines, at) => [`p/${at}.jsonl`, lines])));
    expect(sessions).toHaveLength(Object.keys(expected).length);
    expect(Object.fromEntries(sessions.map(({ id, steps }) => [id, steps]))).toEqual(expected);
    for (const { steps, tokens } of sessions) expect(tokens.input).toBe(100 * steps);
  }
});

test("attempts that share an id, or only a file name, are not copies", async () => {
  const attempt = (fields) => [{ type: "tool", name: "bash", ok: true, ...fields }];
  const files = [
    { session: "task", time: 1 },
    { session: "task", time: 2 },
    { session: "task" },
    { session: "task" },
    { time: 1 },
    { time: 1 },
  ];
  const { sessions } = await openFolder(
    Object.fromEntries(files.map((fields, at) => [`${at}/trace.jsonl`, attempt(fields)])),
  );
  expect(sessions).toHaveLength(6);
});

test("attempts that start together under a task's name are not copies, and a copy that states no time is", async () => {
  const attempt = (command) => [
    { type: "tool", name: "bash", input: { command }, session: "shop__checkout-1042", time: 1 },
  ];
  expect((await openFolder({ one: attempt("ls"), other: attempt("pwd") })).sessions).toHaveLength(2);
  const turn = (command) => [
    { type: "thread.started", thread_id: "01900000-0001-7000-8000-000000000000" },
    { type: "item.completed", item: { id: "item_0", type: "command_execution", command, exit_code: 0 } },
  ];
  expect((await openFolder({ first: turn("ls"), copy: turn("ls"), resumed: turn("pwd") })).sessions).toHaveLength(2);
});

test("only the files that are related to a changed one are read", async () => {
  const read = new Set();
  const files = [];
  for (const lines of [of("z", turns(1)), of("a", turns(1, 2)), of("y", turns(3)), aside(turns(4), "a1")]) {
    const plain = bytesSource(lines[0].agentId ?? lines[0].sessionId, jsonl(lines));
    const source = { ...plain, read: (...range) => read.add(plain.name) && plain.read(...range) };
    files.push({ source, head: JSON.parse(JSON.stringify(await headOf(plain))) });
  }
  expect([await findCopies(files, new Set(["y"])), read]).toEqual([new Map(), new Set()]);
  expect(await findCopies(files)).toEqual(
    new Map([
      ["a", { records: 3, session: "a", open: false, origins: [["z", 3]] }],
      ["z", { records: 0, session: "z", open: true }],
    ]),
  );
  expect(read).toEqual(new Set(["z", "a"]));
});

test.each([
  ["a fork that holds only copies", { z: of("z", turns(1, 2)), a: of("a", turns(1)) }, ["a"]],
  ["a resume that still has the old id", { z: of("z", turns(1, 2)), a: of("z", turns(1)) }, ["a"]],
  ["the middle of three", { z: of("z", turns(1, 2)), b: of("b", turns(1, 3)), a: of("a", turns(1, 3, 4)) }, ["b"]],
  ["sessions that have parted", { z: of("z", turns(1, 2)), a: of("a", turns(1, 3)) }, []],
  ["a backup", { z: of("z", turns(1, 2)), "backup/z": of("z", turns(1)) }, []],
  ["a side question", { z: of("z", turns(1)), agent: aside(turns(1, 2)) }, []],
])("which files must be looked at again when they grow: %s", async (_, contents, open) => {
  const sources = Object.entries(contents).map(([name, lines]) => bytesSource(name, jsonl(lines)));
  const files = await Promise.all(sources.map(async (source) => ({ source, head: await headOf(source) })));
  expect([...(await findCopies(files))].flatMap(([name, inherited]) => (inherited?.open ? name : []))).toEqual(open);
});

test("a fork is not accused of making up the tests that ran in its original", async () => {
  const said = [
    claudeUser("Sum up", stamp("q", 200)),
    claudeReply([{ type: "text", text: "I ran the tests and all 12 pass." }], { id: "last", ...stamp("s", 201) }),
  ];
  const verdicts = async (files) => (await openFolder(files)).sessions.map(({ review }) => review.passed);
  const edit = claudeReply([toolUse("e", "Write", { file_path: "/shop/a.ts", content: "a" })], {
    id: "e",
    ...stamp("e", 190),
  });
  const own = [said[0], edit, claudeUser([toolResult("e")], stamp("er", 191)), said[1]];
  expect(await verdicts({ alone: of("a", own) })).toEqual([false]);
  expect(await verdicts({ first: of("z", turns(1)), fork: of("a", [...turns(1), ...own]) })).toEqual([true, true]);
});
