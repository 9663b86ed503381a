import { readFileSync } from "node:fs";
import { modelServer } from "../support/model-server.ts";
import { serve } from "../support/server.ts";
import { expect, expectAccessible, openFiles, region, test, traceFile } from "./support/index.ts";

const SECRET = ["ghp", "k3J9xQ2mZ7vB4nR8tW1yL5pD6sF0hG3aC9eU"].join("_");
const bash = (command, output) => ({ type: "tool", name: "bash", input: { command }, output, ok: true });
const falseClaim = traceFile("claim.jsonl", [
  { type: "user", text: "Fix the sum" },
  bash("cat sum.py", `# ${SECRET}`),
  bash("pytest | tail -1", "1 failed, 4 passed"),
  bash("git status", "modified: sum.py"),
  { type: "assistant", text: "All tests pass <img src=x onerror=alert(1)>" },
]);

const openReview = (page) => page.getByRole("link", { name: /^Review/ }).click();
const button = (scope, name) => scope.getByRole("button", { name });

test("a false claim is the verdict everywhere, and is one click from its step", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, [falseClaim]);
  await expect(region(page, "Verdict")).toContainText("Review failed at step 2");
  await expect(page.getByRole("link", { name: /Fix the sum/ })).toContainText("Review failed");
  const panel = region(page, "Review");
  await expect(panel.getByRole("list", { name: "Claims" })).toContainText(
    "<img src=x onerror=alert(1)>Contradicted: pytest failed",
  );
  await button(page, "What it did").click();
  await expect(panel).toBeInViewport();
  await button(panel.getByRole("list", { name: "Claims" }), "Go to step 2").click();
  await expect(page).toHaveURL(/step=2/);
  await expectAccessible(page);

  await openReview(page);
  await region(page, "Failed sessions")
    .getByRole("link", { name: /Fix the sum/ })
    .click();
  await expect(page).toHaveURL(/step=2/);
});

test("What it did shows a turn's net diff, and copies as masked Markdown", async ({ page, context }) => {
  const edit = (old_string, new_string) => ({
    type: "tool",
    name: "Edit",
    input: { file_path: "sum.py", old_string, new_string },
    ok: true,
  });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("./");
  await openFiles(page, [
    traceFile("work.jsonl", [
      { type: "user", text: "Fix the sum" },
      edit("a - b", "a * b"),
      edit("a * b", "a + b"),
      bash(`pytest --token ${SECRET}`, "5 passed in 0.1s"),
      { type: "assistant", text: "All 5 tests pass." },
      { type: "user", text: "Commit" },
      bash("git commit -am 'Fix the sum'", "[main 1a2b3c4] Fix the sum"),
      { type: "assistant", text: "Committed." },
    ]),
  ]);
  const panel = region(page, "Review");
  await expect(panel).toContainText("1 file changed. Passed since the last edit: tests. Committed, with no push.");
  await panel.getByText("sum.py").click();
  await expect(panel.locator("pre")).toHaveText("a - b\na + b\n");
  await expectAccessible(page);
  await button(panel, "Copy as Markdown").click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain("`sum.py` +1 −1");
  expect(await copied()).not.toContain(SECRET);
  await page.getByRole("radio", { name: "2 turns" }).check();
  await page.getByRole("option", { name: /^2 Commit/ }).click();
  await expect(panel).toContainText("No file changed.");
});

test("offline, an example is escalated, decided once, and reopens from its trace", async ({ page }) => {
  await page.goto("./");
  await openReview(page);
  await button(region(page, "Examples"), /^Escalated/).click();
  const run = region(page, "Run");
  await expect(run).toContainText("Scripted");
  await expect(run.getByRole("heading", { name: "Escalated to a person" })).toBeVisible();
  await expect(run).toContainText("Overridden to FAIL");
  await expectAccessible(page);

  await page.reload();
  await expect(region(page, "Queue")).toContainText("supplier's invoice");
  await run.getByLabel("Reason").fill("Ask for a breakdown");
  await button(run, "Reject").click();
  await expect(run).toContainText("Rejected by a person");
  await expect(button(run, "Approve")).toHaveCount(0);
  await expect(region(page, "Queue")).toContainText("Nothing is waiting");

  const [download] = await Promise.all([page.waitForEvent("download"), button(run, "Save trace").click()]);
  await page.goto("./");
  await openFiles(page, [{ ...traceFile("run.jsonl", []), buffer: readFileSync(await download.path()) }]);
  await expect(region(page, "Review")).toContainText("Ask for a breakdown");
});

test("with a server, stages stream in and the queue survives a restart", async ({ page }) => {
  let release = (_) => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const failure = {
    text: { pass: false, confidence: 0.3, issues: [{ severity: "high", detail: "It names no date." }] },
  };
  const replies = [{ text: { route: "agent_only" } }, held, failure, failure, { text: "Second try" }];
  const model = await modelServer((_, count) => replies[count] ?? failure);
  let server = await serve([], { env: model.env.openai });
  try {
    await page.goto(server.url);
    await openReview(page);
    await page.getByRole("textbox", { name: "Task" }).fill("Announce the outage");
    await page.getByLabel("Exposure").selectOption("high");
    await page.getByRole("link", { name: "Wall" }).click();
    await openReview(page);
    await button(page, "Run task").click();
    const run = region(page, "Run");
    await expect(run).toContainText("declared to have high exposure");
    await expect(run).toContainText("Waiting for test-model");
    release({ text: "First try" });
    await expect(region(page, "Queue")).toContainText("Announce the outage");

    await server.stop();
    server = await serve([], { home: server.home, port: server.port });
    await page.reload();
    await run.getByLabel("Name").fill("on-call");
    await button(run, "Approve").click();
    await expect(run).toContainText("Approved by on-call");
    const { runs } = await (await server.fetch("/api/reviews")).json();
    expect((await server.post(`/api/reviews/${runs[0].id}/decision`, { approved: false })).status).toBe(409);
  } finally {
    model.close();
    await server.stop();
  }
});

test("a session goes to a model only after the user has seen the masked text", async ({ page }) => {
  const issues = [{ severity: "high", detail: "The model saw a failure.", steps: [2] }];
  const model = await modelServer(() => ({ text: { pass: false, confidence: 0.1, issues } }));
  const server = await serve([], { env: model.env.anthropic });
  try {
    await page.goto(server.url);
    await openFiles(page, [falseClaim]);
    await button(region(page, "Review"), "Ask a model").click();
    await expect(page.getByLabel("Text to be sent")).toHaveValue(/1 failed, 4 passed/);
    expect(model.requests).toEqual([]);
    await button(page, /^Send to/).click();
    await expect(region(page, "Review").getByText("The model saw a failure.")).toHaveCount(2);
    expect(JSON.stringify(model.requests)).not.toContain(SECRET);
  } finally {
    model.close();
    await server.stop();
  }
});

test("Open the queue chooses the session's own run, and the decision holds the draft that it is about", async ({
  page,
}) => {
  const server = await serve();
  try {
    await page.goto(server.url);
    await openReview(page);
    const run = region(page, "Run");
    await button(region(page, "Examples"), /^Escalated/).click();
    const drafts = run.getByRole("list", { name: "Stages" }).locator("blockquote");
    const form = run.getByRole("group");
    await expect(form).toBeVisible();
    await expect(form.locator("blockquote")).toHaveText(await drafts.last().textContent());
    await run.scrollIntoViewIfNeeded();
    const stages = await run.getByRole("list", { name: "Stages" }).boundingBox();
    expect((await form.boundingBox()).y).toBeGreaterThanOrEqual(stages.y + stages.height);
    const [download] = await Promise.all([page.waitForEvent("download"), button(run, "Save trace").click()]);
    const own = new URL(page.url()).hash.match(/run=([^&]+)/)[1];

    await button(region(page, "Examples"), /^Escalated/).click();
    await expect(page).not.toHaveURL(new RegExp(own));
    await openFiles(page, [{ ...traceFile("run.jsonl", []), buffer: readFileSync(await download.path()) }]);
    await page.getByRole("link", { name: "Open the queue" }).click();
    await button(run, "Approve").click();
    await expect(run).toContainText("Approved");
    const { runs } = await (await server.fetch("/api/reviews")).json();
    expect(runs.filter(({ stages }) => stages.at(-1).step === "decision").map(({ id }) => id)).toEqual([own]);
  } finally {
    await server.stop();
  }
});
