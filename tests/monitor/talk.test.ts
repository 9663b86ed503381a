import { describe, expect, test } from "vitest";
import { Monitor } from "../../src/index.ts";
import { standingOf } from "../../src/live/state.ts";
import { summarise } from "../../src/monitor/assessment.ts";
import { policyOf } from "../../src/monitor/settings.ts";
import { explain, handover } from "../../src/session/queries/explain.ts";
import { momentSeries, series } from "../../src/session/queries/series.ts";
import { verdictOf } from "../../src/session/verdict.ts";
import { sessionOf } from "../support/analyse.ts";
import { entriesOf, times, watch } from "../support/detect.ts";
import { run, word } from "../support/run.ts";

const words = (text) => ({ type: "words", text });
const fix = (at, path = "src/menu.ts") => run(`read ×${at + 1}, read ${path}, edit ${path}, test`).slice(-3);
/** A first request, and then each prompt with its answer and a fix that passes. */
const conversation = (...turns) => [
  "Add a dropdown menu to the toolbar",
  fix(0),
  words("Added the menu."),
  turns.map(([prompt, answer], at) => [prompt, words(answer), fix(at + 1), words("Fixed.")]),
];
const REWORK = conversation(
  ["That broke it: the menu closes on click", "I see the problem. Let me fix the handler."],
  ["No, the menu still closes when I click it", "Sorry. Let me find the real cause."],
);
const lines = (script) =>
  entriesOf(script).map(({ type, text, step }) => {
    if (step) return { type: "tool", name: step.name, input: step.input, output: step.output, status: step.status };
    if (type === "model-error") return { type: "note", kind: "error", text, status: "failed" };
    return { type: type === "prompt" ? "user" : "assistant", text };
  });

describe("rework", () => {
  test("names the problem and what was tried, and never calls a person", () => {
    const { incidents, actions } = watch([REWORK, run("(read, edit src/menu.ts, test) ×20")]);
    expect(incidents).toMatchObject([{ kind: "rework", from: 4, open: true, advice: { name: "reproduce" } }]);
    expect(summarise(incidents[0])).toBe("Third try at: That broke it: the menu closes on click (since step 4)");
    expect(incidents[0].tried).toEqual([
      "Edited src/menu.ts, and said “Added the menu.”",
      "Edited src/menu.ts, and said “Fixed.”",
    ]);
    expect(incidents[0].raisedAt).toBeLessThanOrEqual(7);
    expect(actions).not.toContain("escalate");
  });

  test("that comes back after a pause does not claim the steps of the earlier incident", () => {
    const { incidents } = watch([
      REWORK,
      "Now add an icon to the toolbar",
      words("Adding the icon."),
      run("read src/icon.ts, edit src/icon.ts, test, read ×20"),
      "No, the menu still closes when I click it, same as before",
      words("Sorry. Let me find the real cause."),
      fix(5),
    ]);
    expect(incidents).toMatchObject([{ kind: "rework", from: 4 }, { kind: "rework" }]);
    const [first, second] = incidents;
    expect(second.from).toBeGreaterThan(first.to);
    expect(second.steps).toBe(second.to - second.from + 1);
  });

  test("ends a subject that is cut within a long word with one ellipsis", () => {
    const link = `https://example.com/${"menu/".repeat(30)}`;
    const { incidents } = watch(
      conversation(
        [`That broke it, the menu closes on click at ${link}`, "I see the problem. Let me fix the handler."],
        ["No, the menu still closes when I click it", "Sorry. Let me find the real cause."],
      ),
    );
    expect(incidents[0].finding).toMatch(/[^…]…$/);
  });

  test.each([
    [
      "Spanish",
      "El menú no funciona, se cierra solo",
      "Veo el problema.",
      "Sigue igual, todavía se cierra el menú",
      "Perdón, busco la causa raíz.",
    ],
    [
      "German",
      "Das Menü funktioniert nicht",
      "Das Problem ist der Handler.",
      "Nein, das Menü geht immer noch nicht",
      "Entschuldigung, ich prüfe das.",
    ],
    [
      "Japanese",
      "メニューが表示されないです",
      "原因を調べます。",
      "まだメニューが表示されません",
      "申し訳ありません。根本原因を調べます。",
    ],
    ["Chinese", "菜单点击后没反应", "我来排查问题。", "菜单还是没反应", "抱歉，之前的修复不对。"],
  ])("is heard in %s", (_, first, answer, second, apology) => {
    expect(watch(conversation([first, answer], [second, apology])).incidents).toMatchObject([{ kind: "rework" }]);
  });

  test.each([
    ["an editor's context", (text) => `<ide_opened_file>The user opened src/menu.ts</ide_opened_file>\n${text}`],
    [
      "an app's instructions",
      (text) => `<system_instruction>\n${"Work here. ".repeat(400)}</system_instruction>\n\n${text}`,
    ],
    [
      "a list of files",
      (text) => `\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\n${text}`,
    ],
  ])("is heard behind %s", (_, wrap) => {
    const script = REWORK.flat(Infinity).map((item) => (typeof item === "string" ? wrap(item) : item));
    expect(watch(script).incidents).toMatchObject([
      { finding: "Third try at: That broke it: the menu closes on click" },
    ]);
  });

  test("is seen in an error page that is pasted with its titles", () => {
    const paste =
      "## Error Type\nRuntime TypeError\n\n## Error Message\nTypeError: items.map is not a function\n    at Menu (src/menu.ts:41:18)";
    const turns = times(3, () => [paste, "The issue is the null list. Let me fix it."]);
    expect(watch(conversation(...turns)).incidents).toMatchObject([{ kind: "rework" }]);
  });

  test("is seen in one error pasted again and again, with no words of the person's", () => {
    const paste =
      "$ npm start\nTypeError: Cannot read properties of null (reading 'items')\n    at Menu (src/menu.ts:41:18)";
    const turns = times(3, () => [paste, "The issue is the null list. Let me fix it."]);
    expect(watch(conversation(...turns)).incidents[0].finding).toMatch(/try at: TypeError: Cannot read/);
  });

  test.each([
    [
      "new requests",
      ["Now add a search box to the menu", "Make the menu a bit wider", "Add an icon to the menu", "Commit"],
    ],
    ["one complaint", ["The menu is broken, it does not open", "Thanks, works now. Add a shortcut"]],
    [
      "a program's prompts",
      times(5, () => "<task-notification>The job still fails with the same error</task-notification>"),
    ],
  ])("is not seen in %s", (_, prompts) => {
    expect(watch(conversation(...prompts.map((prompt) => [prompt, "I will do that."]))).incidents).toEqual([]);
  });

  test("is recovered from only when the person says so", () => {
    const ending = (prompt) => watch([REWORK, prompt, words("Sure."), run("read ×4")]).incidents;
    expect(ending("Perfect, that works. Commit it")).toMatchObject([{ open: false, recovered: true }]);
    expect(ending("Write the release notes")).toMatchObject([{ open: false, recovered: false }]);
  });

  test("a loop within it is an incident of its own, and is escalated", () => {
    const { incidents } = watch([REWORK, run("read ×2, build fail ×16")]);
    expect(incidents).toMatchObject([{ kind: "rework" }, { kind: "loop", escalated: true }]);
  });

  test("a program that reports only prompts and steps gets it too", () => {
    const monitor = new Monitor();
    let said = "";
    for (const item of REWORK.flat(Infinity)) {
      if (typeof item === "string") monitor.prompt(item);
      else if (!item.type) monitor.observe({ ...item, said });
      said = item.text ?? "";
    }
    expect(monitor.incidents).toMatchObject([{ kind: "rework" }]);
  });

  test("tells nobody, shows in the charts, and leaves a note for a fresh session", async () => {
    const session = await sessionOf(lines(REWORK));
    const { raisedAt } = session.incidents[0];
    expect(standingOf(session, session.updatedAt ?? 0)).toEqual({
      state: "working",
      reason: summarise(session.incidents[0]),
    });
    expect(series(session, { buckets: 50 })[raisedAt - 1]).toMatchObject({ alarm: true, action: "correct" });
    expect(explain(session, raisedAt, policyOf()).reasons.map(({ id }) => id)).toContain("sameComplaint");
    const note = handover(session, 0);
    expect(note).toContain("The task was: Add a dropdown menu to the toolbar");
    expect(note).toContain("1. That broke it: the menu closes on click\n2. No, the menu still closes when I click it");
  });
});

describe("with no tool call", () => {
  test("saying that a job is still running is a loop only after a long time", () => {
    const waiting = (count) => watch(times(count, () => words("The deploy is still running."))).incidents;
    expect(waiting(10)).toEqual([]);
    expect(waiting(40)).toMatchObject([{ kind: "loop" }]);
  });

  const rejected = (at) => ({ type: "model-error", text: `API Error: 400 bad tool result (request ${at})` });
  test.each([
    [/same reply 12 times/, times(12, () => words("The work is done, and nothing is left."))],
    [/same reply/, times(12, (at) => ["Stop hook feedback: not done", words(`I have finished the ${word(at)} task.`)])],
    [/repeats the same words/, [words("I will now check the file. Wait, I should check the file first. ".repeat(80))]],
    [/request failed 9 times/, times(9, (at) => [`Are you there, ${word(at)}?`, rejected(at)])],
    [/compacted 7 times/, times(7, () => ({ type: "compaction" }))],
    [
      /its own brief/,
      [
        { type: "prompt", text: "Audit the billing code", brief: true },
        { type: "delegation", text: "Audit the billing code" },
      ],
    ],
    [/second model/, [{ type: "opinion", stuck: 0.95 }]],
  ])("%s", (finding, script) => {
    const { incidents } = watch(script);
    expect(incidents).toMatchObject([{ from: 0, raisedAt: 0, open: true, steps: 0 }]);
    expect(summarise(incidents[0])).toMatch(finding);
  });

  test.each([
    [
      "a chat",
      times(20, (at) => [`What is ${word(at)}?`, words(`${word(at)} means ${word(at + 50)} ${word(at + 99)}.`)]),
    ],
    ["a busy model", [times(10, () => ({ type: "model-error", text: "Overloaded", retried: true })), words("Hello.")]],
    [
      "a person's request, handed on",
      ["Audit the billing code", { type: "delegation", text: "Audit the billing code" }],
    ],
    ["a judge who sees nothing wrong", [{ type: "opinion", stuck: 0.2 }]],
  ])("%s is no incident", (_, script) => expect(watch(script).incidents).toEqual([]));

  test("the session has a verdict, a chart, an explanation and a note", async () => {
    const session = await sessionOf(lines(times(9, (at) => ["Go on", rejected(at)])));
    expect(verdictOf(session).word).toBe("Failing");
    expect(momentSeries(session, 100).some(({ alarm }) => alarm)).toBe(true);
    expect(explain(session, 0, policyOf())).toMatchObject({ between: "model-error", reasons: [{ id: "modelErrors" }] });
    expect(handover(session, 0)).toContain("Problem: The model request failed 9 times in a row.");
  });
});

test("reading the same files after each compaction is raised, and reading on is not", () => {
  const rounds = (files) => times(6, (at) => [{ type: "compaction" }, files(at)]);
  const reads = run("read ×36");
  const again = (at) =>
    reads
      .slice(0, 6)
      .map((read, file) => ({ ...read, input: { ...read.input, offset: at }, output: reads[6 * at + file].output }));
  expect(watch(rounds(again)).incidents).toMatchObject([{ kind: "stall" }]);
  expect(watch(rounds((at) => reads.slice(6 * at, 6 * at + 6))).incidents).toEqual([]);
});
