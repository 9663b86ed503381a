import { describe, expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { parseModel } from "../../src/health/parse-model.ts";
import { readEpisodes, readOutcomes } from "../../src/training/labels.ts";
import { foldsOf } from "../../src/training/runs.ts";
import { formatModel, train } from "../../src/training/train.ts";
import { documented } from "../harness/support.ts";
import { entriesOf, settingsFor, times, watch } from "../support/detect.ts";
import { run } from "../support/run.ts";

const runs = (count, name, script, labels = {}) =>
  times(count, (at) => ({ id: `${name}${at}`, entries: entriesOf(run(script(at))), ...labels }));
const clean = (count, labels) =>
  runs(count, "clean", (at) => `read ×${3 + (at % 5)}, edit, test fail, edit, test`, labels);

test("recalibrating on runs where retrying is normal stops the alerts on them, and keeps the weights", async () => {
  const retrying = (at) => `read ×2, test fail ×${3 + (at % 4)}, test`;
  const { model, method, figures } = await train(runs(70, "flaky", retrying));
  expect(method).toBe("recalibrated");
  expect(model.scorer).toEqual(DEFAULT_MODEL.scorer);
  expect(figures.cleanAlerted).toMatchObject({ count: 0, of: 70 });
  expect(watch(run(retrying(3))).incidents).toHaveLength(1);
  expect(watch(run(retrying(3)), settingsFor(model)).incidents).toHaveLength(0);
  expect(watch(run("test fail ×15"), settingsFor(model)).incidents).toHaveLength(1);
});

test("calibrating on spotless runs does not make a hair trigger", async () => {
  const { model } = await train(clean(50));
  expect(watch(run("read, test fail ×3, edit, test"), settingsFor(model)).incidents).toEqual([]);
});

test("a model that would be blind to plain trouble is refused", async () => {
  await expect(train(runs(30, "bad", () => "test fail ×60"))).rejects.toThrow(/misjudge.*loop.*Leave those out/);
});

test("with outcomes, only passing runs are taken to be clean", async () => {
  const given = [...clean(20, { passed: true }), ...runs(20, "bad", () => "test fail ×12", { passed: false })];
  const { model, clean: basis, figures } = await train(given, { budget: 0.1 });
  expect([basis, model.calibration.peaks.length, figures.failingEscalated.count]).toEqual(["passing", 20, 20]);
});

test("refuses too few runs, and gives no figures when none can be held out", async () => {
  await expect(train(clean(10))).rejects.toThrow("at least 24 clean runs to calibrate, and there are 10");
  expect((await train(clean(25))).figures).toBeNull();
});

test("fits a whole model to labelled episodes", { timeout: 120_000 }, async () => {
  const episodes = [{ kind: "loop", from: 4, evident: 6, to: 19, severity: "clear" }];
  const stuck = runs(40, "stuck", () => "read ×3, build fail ×16", { episodes, passed: false });
  const progress = [];
  const onProgress = (done) => void progress.push(done);
  const { model, method } = await train([...clean(49, { episodes: [], passed: true }), ...stuck], { onProgress });
  expect(method).toBe("fitted");
  expect(parseModel(formatModel(model), "model.json")).toEqual(model);
  expect(watch(run("read ×5, test fail ×9"), settingsFor(model)).incidents).toMatchObject([{ kind: "loop", from: 6 }]);
  expect(watch(run("read ×9, edit, test"), settingsFor(model)).incidents).toEqual([]);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(1);
});

test.each([
  ["no run is known to be clean", {}, {}],
  ["all runs are of one project", { episodes: [], task: "shop" }, { task: "shop" }],
])("keeps the base model's weights, despite enough episodes, if %s", async (_, ofClean, ofStuck) => {
  const episodes = [{ kind: "loop", from: 4, evident: 6, to: 19, severity: "clear" }];
  const stuck = runs(40, "stuck", () => "read ×3, build fail ×16", { episodes, ...ofStuck });
  const { model, method } = await train([...clean(25, ofClean), ...stuck]);
  expect([method, model.calibration.peaks.length]).toEqual(["recalibrated", 25]);
});

test("a task is never split between folds", () => {
  const folds = foldsOf(
    times(40, (at) => ({ id: `${at}`, task: `task ${at % 10}` })),
    5,
  );
  expect(folds.slice(0, 30)).toEqual(folds.slice(10));
  expect(new Set(folds).size).toBe(5);
});

describe("labels", () => {
  test("the documented examples are read", () => {
    const sheet = readOutcomes(documented("reference/labels", "A table of outcomes", "csv"), "outcomes.csv");
    readEpisodes(documented("reference/labels", "Episodes", "jsonl"), "episodes.jsonl", sheet);
    expect(sheet.get("run-1")).toEqual({ passed: true, task: "fix-login", set: "nightly", episodes: [] });
    expect(sheet.get("run-2")).toMatchObject({ passed: false, episodes: [{ kind: "loop", evident: 15 }] });
  });

  test("episodes and outcomes name one session, whatever way its accents are stored", () => {
    const sheet = readOutcomes("session,outcome\ncafé,pass", "outcomes.csv");
    readEpisodes('{"session":"café","episodes":[]}'.normalize("NFD"), "episodes.jsonl", sheet);
    expect([...sheet.values()]).toEqual([{ passed: true, episodes: [] }]);
  });

  test.each([
    'session\toutcome\ttask\na\tpass\tx, "y"\nb\tfail\t\n',
    '\uFEFFTask,Session,Outcome\r\n"x, ""y""",a,TRUE\r\n\r\n, b ,0\r\n,,\r\n',
    'session;outcome;task\ra;Passed;"x, ""y"""\rb;failed',
  ])("reads %j", (text) => {
    expect(Object.fromEntries(readOutcomes(text, "o.csv"))).toEqual({
      a: { passed: true, task: 'x, "y"' },
      b: { passed: false },
    });
  });

  test.each([
    [readOutcomes, "a\tpass", "f: the first line must name the columns"],
    [readOutcomes, "session,outcome\na,maybe", 'f, line 2: the outcome is "maybe"'],
    [readOutcomes, "session,outcome\na,pass\na,fail", "f, line 3: a has both passed and failed"],
    [readOutcomes, "session,outcome\n", "f has no rows"],
    [readEpisodes, "", "f is empty"],
    [readEpisodes, '\n{"session":', "f, line 2: this is not JSON"],
    [
      readEpisodes,
      '{"session":"a","episodes":[{"kind":"loop","from":5,"to":2}]}',
      "episodes.0: expected `from` to be the earliest step",
    ],
  ])("refuses %#", (read, text, message) => expect(() => read(text, "f")).toThrow(message));
});
