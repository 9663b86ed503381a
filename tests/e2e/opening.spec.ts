import { appendFileSync, cpSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { scratch } from "../support/cli.ts";
import { toolResult, toolUse } from "../support/records.ts";
import { analysed, expect, openFiles, openFolder, openSample, region, test, traceFile } from "./support/index.ts";

const LOOP = readFileSync("public/samples/loop.jsonl");
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const sessions = (page) => page.getByRole("navigation", { name: "Sessions" }).getByRole("link");
const task = (text) => [
  { type: "user", text },
  { type: "tool", name: "bash", input: { command: "ls" }, output: "a", ok: true },
];

/** The disk stalls in the next file that is streamed, once it has given `bytes`, until `resume` is called in the worker. */
const stallDisk = (page, bytes) =>
  page.workers()[0].evaluate((bytes) => {
    const { stream } = Blob.prototype;
    const stalled = new Promise((resolve) => Object.assign(self, { resume: resolve }));
    Blob.prototype.stream = function () {
      if (this.size <= bytes) return stream.call(this);
      Blob.prototype.stream = stream;
      const parts = [this.slice(0, bytes).bytes(), stalled.then(() => this.slice(bytes).bytes())];
      return new ReadableStream({
        pull: async (controller) => (parts.length > 0 ? controller.enqueue(await parts.shift()) : controller.close()),
      });
    };
  }, bytes);

test("the first screen needs at most 200 kB of gzipped JavaScript, its worker included", async ({ page, context }) => {
  const scripts = new Set();
  context.on("request", (request) => request.url().endsWith(".js") && scripts.add(request.url().split("/").at(-1)));
  await page.goto("./", { waitUntil: "networkidle" });
  await expect(page.getByText(/^Reads .*Claude Code/)).toBeVisible();
  expect([...scripts].some((name) => name.startsWith("engine"))).toBe(true);
  const bytes = [...scripts].reduce((sum, name) => sum + gzipSync(readFileSync(`dist/page/assets/${name}`)).length, 0);
  expect(bytes).toBeLessThanOrEqual(200_000);
});

test("a dropped folder opens", async ({ page, context }) => {
  const folder = scratch();
  cpSync("public/samples", join(folder, "nested"), { recursive: true });
  await page.goto("./");
  await analysed(page);
  const devtools = await context.newCDPSession(page);
  const drag = { x: 600, y: 400, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver"]) await devtools.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(page.getByText("Drop to open")).toBeVisible();
  await devtools.send("Input.dispatchDragEvent", { type: "drop", ...drag });
  await expect(sessions(page).filter({ hasText: /(Healthy|Loop|Cascade|Recovery) sample/ })).toHaveCount(4);
  await analysed(page);
  await page.getByRole("button", { name: "Close all opened files" }).click();
  await expect(sessions(page)).toHaveCount(0);
});

test("bad files are named, a bad line is numbered, and the rest opens", async ({ page }) => {
  const lines = LOOP.toString().split("\n").toSpliced(4, 0, '{"type":"tool","na');
  await page.goto("./");
  await openFiles(page, [
    file("empty.jsonl", ""),
    file("notes.txt", "Buy milk"),
    file("torn.gz", gzipSync(lines.join("\r\n"))),
  ]);
  await expect(page.getByRole("alert")).toContainText(/empty\.jsonl.*empty/);
  await expect(page.getByRole("alert")).toContainText(/notes\.txt.*Claude Code/);
  await expect(page.getByRole("status").filter({ hasText: "Skipped 1 line" })).toContainText("line 5");
  await expect(region(page, "Steps")).toContainText("36 steps");
});

test("a folder's stray files are counted, and are an error only if it holds nothing else", async ({ page }) => {
  const folder = scratch();
  const strays = { "notes.txt": "Buy milk", LICENSE: "MIT", "package.json": '{"name":"shop"}' };
  for (const [name, text] of Object.entries(strays)) writeFileSync(join(folder, name), text);
  const counted = page.getByText("Passed over 2 files");
  await page.goto("./");
  await openFolder(page, folder);
  await expect(page.getByRole("alert")).toContainText("holds no conversation");

  writeFileSync(join(folder, "loop.jsonl"), LOOP);
  await openFolder(page, folder);
  await expect(region(page, "Steps")).toContainText("36 steps");
  await expect(counted).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("link", { name: "Wall" }).click();
  await expect(counted).toBeHidden();

  writeFileSync(join(folder, "broken.jsonl"), "Buy milk");
  await openFolder(page, folder);
  await expect(page.getByRole("alert")).toContainText("broken.jsonl");
  await expect(counted).toBeVisible();
});

test("files that come with a namesake of an open one still count as chosen", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, traceFile("trace.jsonl", task("First")));
  await openFiles(page, [
    traceFile("trace.jsonl", task("Second")),
    file("notes.md", "Buy milk"),
    file("results.csv", "session,outcome\ntrace,pass\n"),
  ]);
  await expect(page.getByRole("alert")).toContainText("notes.md");
  await expect(page.getByRole("button", { name: /^Remove .*results\.csv/ })).toBeVisible();
});

test("files of one name stay apart", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, [traceFile("trace.jsonl", task("First")), traceFile("trace.jsonl", task("Second"))]);
  await openFiles(page, traceFile("trace.jsonl", task("And a third")));
  await expect(sessions(page)).toHaveCount(3);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("And a third");
});

test("a file that its agent goes on writing can still be read", async ({ page }) => {
  const path = join(scratch(), "active.jsonl");
  appendFileSync(path, LOOP);
  await page.goto("./");
  await openFiles(page, path);
  appendFileSync(path, LOOP);
  await page.reload();
  await expect(page.getByRole("article")).toContainText("jwt expired");
});

for (const [age, hours] of [
  ["just written", 0],
  ["written yesterday", 24],
]) {
  test(`a file ${age} that has grown since replaces its entry`, async ({ page }) => {
    const path = join(scratch(), "trace.jsonl");
    appendFileSync(path, traceFile("", task("First")).buffer);
    const written = new Date(Date.now() - hours * 3_600_000);
    utimesSync(path, written, written);
    await page.goto("./");
    await openFiles(page, path);
    await expect(sessions(page)).toHaveText([/1 step/]);
    appendFileSync(path, traceFile("", task("More")).buffer);
    await openFiles(page, path);
    await expect(sessions(page)).toHaveText([/2 steps/]);
  });
}

test("a file opened again while it loads opens once", async ({ page }) => {
  const path = join(scratch(), "slow.jsonl");
  appendFileSync(path, LOOP.toString().repeat(400));
  await page.goto("./");
  await analysed(page);
  await stallDisk(page, 1e6);
  await page.getByLabel("Trace files").setInputFiles(path);
  await expect(region(page, "Verdict")).toContainText("Analysing");
  await page.getByLabel("Trace files").setInputFiles(path);
  await expect(region(page, "Verdict")).toContainText(/(On track|since|after) /);
  await page.workers()[0].evaluate(() => self.resume());
  await analysed(page);
  await expect(sessions(page)).toHaveCount(1);
  await expect(region(page, "Verdict")).not.toContainText("Analysing");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("closing a file, or clearing stored data, removes it from the browser", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, [traceFile("a.jsonl", task("First")), traceFile("b.jsonl", task("Second"))]);
  await sessions(page).filter({ hasText: "First" }).click();
  await page.getByRole("button", { name: "Close this file" }).click();
  await expect(sessions(page)).toHaveText([/Second/]);
  await page.reload();
  await expect(sessions(page)).toHaveText([/Second/]);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Clear stored data" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.reload();
  await expect(sessions(page)).toHaveText([/Second/]);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Clear stored data" }).click();
  await page.getByRole("button", { name: "Clear it" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Is your agent off the rails?");
  await analysed(page);
  await expect(sessions(page)).toHaveCount(0);
  await page.goto("./#view=session&session=b.jsonl");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("This session is not open");
});

test("a load shows progress and can be cancelled", async ({ page }) => {
  await page.goto("./");
  await analysed(page);
  await stallDisk(page, 1e5);
  await page.getByLabel("Trace files").setInputFiles(file("slow.jsonl", LOOP.toString().repeat(400)));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.workers()[0].evaluate(() => self.resume());
  await analysed(page);
  await expect(sessions(page)).toHaveCount(0);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Is your agent off the rails?");
});

test("a crashed worker gets a message, and a retry brings the session back", async ({ page }) => {
  await openSample(page, "Loop");
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("out of memory"))));
  await expect(page.getByRole("alert")).toContainText("out of memory");
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("article")).toContainText("jwt expired");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("analysis code that could not be fetched gets a message, and a retry fetches it", async ({ page, context }) => {
  await context.route("**/assets/analysis-*.js", (route) => route.abort(), { times: 1 });
  await page.goto("./");
  await openFiles(page, file("loop.jsonl", LOOP));
  await page.getByRole("button", { name: "Retry" }).click();
  await openFiles(page, file("loop.jsonl", LOOP));
  await expect(page.getByRole("article")).toContainText("jwt expired");
});

const turn = (n) =>
  [
    { type: "user", message: { content: `Task ${n}` } },
    { type: "assistant", message: { id: `m${n}`, content: [toolUse(`t${n}`)] } },
    { type: "user", message: { content: [toolResult(`t${n}`)] } },
  ].map((line, at) => ({ ...line, uuid: `${n}-${at}`, timestamp: new Date(Date.UTC(2026, 2, 1, 10, n, at)) }));
const claudeFile = (name, sessionId, turns, fields = {}) =>
  traceFile(
    name,
    turns.flatMap(turn).map((line) => ({ ...line, sessionId, ...fields })),
  );

test("a fork opened with its original and a backup shows only its own steps, also after a reload", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, [
    claudeFile("fork.jsonl", "b", [1, 2, 4, 5]),
    claudeFile("first.jsonl", "a", [1, 2, 3]),
    claudeFile("backup.jsonl", "a", [1]),
  ]);
  for (const reloaded of [false, true]) {
    if (reloaded) await page.reload();
    await expect(sessions(page)).toHaveCount(2);
    await sessions(page).filter({ hasText: "Task 4" }).click();
    await expect(region(page, "Steps")).toContainText("2 steps");
    await expect(region(page, "Steps")).toContainText("run t5");
    await expect(page.getByText("This is a fork")).toBeVisible();
  }
});

test("relatives that lie far apart among many small files are still joined", async ({ page }) => {
  const strangers = Array.from({ length: 150 }, (_, at) => claudeFile(`other-${at}.jsonl`, `other-${at}`, [100 + at]));
  const files = [
    claudeFile("backup.jsonl", "a", [1]),
    claudeFile("fork.jsonl", "b", [1, 2, 4, 5]),
    claudeFile("parent.jsonl", "c", [6, 8]),
    ...strangers,
    claudeFile("first.jsonl", "a", [1, 2, 3]),
    claudeFile("agent-x.jsonl", "c", [7], { isSidechain: true, agentId: "x" }),
  ];
  // Files that were just written are copied, and so analysed again whatever their relatives.
  const folder = scratch();
  const paths = files.map(({ name, buffer }) => {
    appendFileSync(join(folder, name), buffer);
    utimesSync(join(folder, name), 1e9, 1e9);
    return join(folder, name);
  });
  await page.goto("./");
  await openFiles(page, paths);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Task 1");
  await expect(region(page, "Steps")).toContainText("3 steps");
  const list = page.getByRole("navigation", { name: "Sessions" });
  await expect(list).toHaveAttribute("data-count", "153");
  await expect(page.getByRole("alert")).toHaveCount(0);
  for (const [key, steps] of [
    ["fork.jsonl#b", "2 steps"],
    ["parent.jsonl#c", "3 steps"],
  ]) {
    await page.goto(`./#view=session&session=${encodeURIComponent(key)}`);
    await expect(region(page, "Steps")).toContainText(steps);
  }
});
