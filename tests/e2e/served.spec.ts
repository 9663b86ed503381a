/** What the page says of a server's sessions must be so, also while the server is away. */
import { join } from "node:path";
import { append, failing, fine, hookedAgent, jsonl, prompt, times } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { refund } from "../support/service.ts";
import { analysed, expect, region } from "./support/index.ts";
import { test } from "./support/serving.ts";

const sidebar = (page) => page.getByRole("navigation", { name: "Sessions" }).getByRole("link");
const visit = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();

test("an old session opens alone: the others of its file are not taken for opened files", async ({ page, start }) => {
  const folder = scratch();
  const old = (n) => ({ session: `job-${n}`, time: Date.UTC(2025, 0, n) });
  append(join(folder, "jobs.jsonl"), times(6, (n) => [prompt(`Job ${n}`, old(n)), fine(n, old(n))]).flat());
  await page.goto(`${(await start([folder])).url}#view=history&tab=sessions`);
  await page.getByRole("table").getByRole("link", { name: "Job 3" }).click();
  await expect(region(page, "Steps")).toContainText("module-3");
  await analysed(page);
  await expect(sidebar(page)).toHaveText([/^Job 3/]);
  await expect(page.getByRole("button", { name: "Follow", exact: true })).toHaveCount(0);
  await visit(page, "History");
  await expect(page.getByText("in 0 of 6 sessions")).toBeVisible();
  await expect(page.getByRole("radio", { name: "Opened files" })).toHaveCount(0);
});

test("the sidebar says that a session was stopped, and leaves a service's runs to the wall", async ({
  page,
  start,
}) => {
  const server = await start();
  const agent = hookedAgent(server, "watch", { transcript: true });
  await agent.prompt("Tidy up");
  await agent.run("ls");
  await server.fetch("/api/events", { method: "POST", body: jsonl(refund("order-1", "HTTP 503")) });
  await page.goto(`${server.url}#view=wall`);
  await expect(page.getByRole("main").getByRole("link", { name: "Refund order order-1" })).toBeVisible();
  await sidebar(page).filter({ hasText: "Tidy up" }).click();
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop it" }).click();
  await expect(page.getByText("Stops at its next call")).toBeVisible();
  await agent.run("pwd");
  await expect(region(page, "Verdict").getByRole("heading")).toHaveText(/^Stopped by you/);
  await expect(sidebar(page)).toHaveText([/^Tidy upStopped/]);
});

test("while the server is down, no agent is called silent and no view claims to be empty", async ({ page, start }) => {
  const folder = scratch();
  append(join(folder, "a.jsonl"), [prompt("Tidy the modules"), fine(1)]);
  const server = await start([folder]);
  await page.clock.install();
  await page.goto(`${server.url}#view=search&q=modules`);
  const main = page.getByRole("main");
  await expect(main.getByRole("link", { name: "Tidy the modules" }).first()).toBeVisible();
  await visit(page, "Review");
  await expect(main).toContainText("Nothing is waiting for you");
  await visit(page, "Runs");
  await expect(main).toContainText("No finished runs");
  await visit(page, "Wall");
  await expect(region(page, "Working")).toContainText("Tidy the modules");

  await server.stop();
  await expect(main).toContainText("The server is not answering");
  await page.clock.fastForward("20:00");
  await expect(region(page, "Working")).toContainText("20 minutes ago");
  await expect(page).toHaveTitle("Driftwatch");
  for (const view of ["Review", "Runs"]) {
    await visit(page, view);
    await expect(main.getByRole("heading", { level: 1 })).toHaveText(view);
    await expect(main).toContainText("Waiting for the server.");
    await expect(main).not.toContainText(/Nothing is waiting|No open or followed|No finished runs/);
  }
  await page.getByLabel("Search all sessions").fill("modules");
  await expect(main).toContainText("No hits for “modules” in the files open in this page");
});

test("while the server is down, History does not show one period's figures under another", async ({ page, start }) => {
  const folder = scratch();
  append(join(folder, "a.jsonl"), [prompt("Tidy the modules"), fine(1)]);
  const server = await start([folder]);
  await page.goto(`${server.url}#view=history`);
  await expect(region(page, "Trends")).toBeVisible();
  await server.stop();
  const main = page.getByRole("main");
  await expect(main).toContainText("The server is not answering");
  await page.getByRole("radio", { name: "7 days" }).check();
  await expect(main).toContainText("Waiting for the server.");
  await expect(region(page, "Trends")).toBeHidden();
});

test("clearing the browser's data says that the server's feedback stays, and it does", async ({ page, start }) => {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt("Fix the test"), ...times(8, () => failing())]);
  await page.goto((await start([file])).url);
  await page.getByRole("button", { name: "Not a problem" }).click();
  await expect(region(page, "Incidents")).toContainText("Tolerated");
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByRole("dialog")).toContainText("Feedback, marks and review runs are on the server, and stay.");
  await page.getByRole("button", { name: "Clear stored data" }).click();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Clear it" }).click()]);
  await expect(region(page, "Incidents")).toContainText("Tolerated");
});

test("a sub-agent that begins in its parent's file joins the session on screen", async ({ page, start }) => {
  const file = join(scratch(), "jobs.jsonl");
  const of = (session) => ({ session });
  append(file, [prompt("Lead the work", of("lead")), fine(1, of("lead")), prompt("Other", of("other"))]);
  await page.goto(`${(await start([file])).url}#view=wall`);
  await sidebar(page).filter({ hasText: "Lead the work" }).click();
  await expect(region(page, "Steps")).toContainText("module-1");
  append(file, [
    { type: "session", version: 1, session: "helper", parent: "lead" },
    fine(2, of("helper")),
    fine(3, of("other")),
  ]);
  await expect(region(page, "Steps")).toContainText("module-2");
  await expect(region(page, "Steps")).not.toContainText("module-3");
});

test("a dialog about one agent does not follow Back to another", async ({ page, start }) => {
  const server = await start();
  for (const id of ["First", "Second"]) {
    const agent = hookedAgent(server, "watch", { id, transcript: true });
    await agent.prompt(id);
    await agent.run("ls");
  }
  await page.goto(`${server.url}#view=wall`);
  for (const name of ["First", "Second"]) {
    await sidebar(page).filter({ hasText: name }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  }
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await expect(page.locator("h1")).toHaveText("First");
  await expect(page.getByRole("button", { name: "Send a note" })).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
