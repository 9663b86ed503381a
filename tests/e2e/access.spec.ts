import { FAILURE, hookedAgent } from "../support/agents.ts";
import { driftwatch } from "../support/cli.ts";
import { createToken } from "../support/server.ts";
import { expect, expectAccessible, region } from "./support/index.ts";
import { test } from "./support/serving.ts";

async function stuckAgent(server) {
  const agent = hookedAgent(server, "nudge", { transcript: true });
  await agent.prompt("Fix the login test");
  for (let n = 0; n < 7; n++) await agent.run("npm test", FAILURE);
  return agent;
}

async function give(page, token) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.getByRole("button", { name: "Use it" }).click();
}

async function showSession(page) {
  await page.getByRole("main").getByRole("link", { name: "Fix the login test" }).click();
  await expect(region(page, "Incidents")).toContainText("npm test");
}

test("a reader gives a token, is offered no control, and is told once when it is revoked", async ({ page, start }) => {
  const server = await start();
  await stuckAgent(server);
  const token = await createToken(server, "grace", "read");
  await page.goto(`${server.origin}/#view=wall`);
  await page.getByRole("button", { name: "Give a token" }).click();
  await expect(page.getByLabel("Token", { exact: true })).toBeFocused();
  await give(page, "wrong ✗");
  await expect(page.getByRole("alert")).toContainText("knows no such token");
  await expectAccessible(page);
  await give(page, ` ${token} `);
  await showSession(page);
  await expect(page.getByRole("button", { name: "Export", exact: true })).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Send a note|Stop|Mark|Not a problem)$/ })).toHaveCount(0);

  await driftwatch(["token", "revoke", "grace"], { home: server.home });
  await expect(page.getByRole("alert")).toHaveText(/may have been revoked/);
  await expect(page.getByText("Fix the login test")).toHaveCount(0);
  await page.getByRole("link", { name: "History", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1, name: "History" })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(1);
});

test("a note and a stop show who sent them", async ({ page, start }) => {
  const server = await start();
  const agent = await stuckAgent(server);
  await page.goto(`${server.origin}/?token=${await createToken(server, "ada", "control")}#view=wall`);
  await showSession(page);
  await page.getByRole("button", { name: "Send a note" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill("Look at auth.ts");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await agent.run("cat auth.ts");
  await expect(region(page, "Steps")).toContainText(/A note from ada .*: Look at auth.ts/);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop it" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await agent.run("ls");
  await expect(region(page, "Steps")).toContainText("Stopped by ada");
});

test("a server that hangs is reported once, and a note that was typed is kept", async ({ page, start }) => {
  const server = await start();
  await stuckAgent(server);
  await page.goto(`${server.url}#view=wall`);
  await showSession(page);
  await page.getByRole("button", { name: "Send a note" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill("Look at auth.ts");
  server.child.kill("SIGSTOP");
  try {
    await page.getByRole("button", { name: "Send", exact: true }).click();
    await expect(page.getByRole("alert")).toContainText("stopped answering", { timeout: 20_000 });
    await expect(page.getByText("The server is not answering")).toHaveCount(1);
    await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("Look at auth.ts");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Lab", exact: true }).click();
    await expect(page.getByRole("main")).toContainText("The lab will show when the server is back.");
  } finally {
    server.child.kill("SIGCONT");
  }
  await expect(page.getByText("The server is not answering")).toHaveCount(0);
});
