import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { append, FAILURE, failing, fine, hookedAgent, jsonl, prompt, times } from "../support/agents.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { rawRequest } from "../support/server.ts";
import { analysed, expect, expectAccessible, openFiles, region } from "./support/index.ts";
import { catchNotifications } from "./support/notifications.ts";
import { test } from "./support/serving.ts";

const card = (page, title) => page.getByRole("main").getByRole("listitem").filter({ hasText: title });

async function show(page, title) {
  await card(page, title).getByRole("link").click();
  await expect(region(page, "Steps")).toBeVisible();
  await analysed(page);
}

test("an appended step appears, and the tail is followed unless the user has moved away", async ({ page, start }) => {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt("Tidy the modules"), ...times(60, fine)]);
  const server = await start([file]);
  await page.goto(server.url);
  expect(page.url()).not.toContain(server.token);
  const steps = region(page, "Steps").getByRole("listbox");
  await expect(steps.getByText("src/module-60.ts")).toBeInViewport();
  append(file, [fine(61)]);
  await expect(steps.getByText("src/module-61.ts")).toBeInViewport();

  await steps.getByText("src/module-58.ts").hover();
  await page.mouse.wheel(0, -10_000);
  await expect(steps.getByText("src/module-1.ts")).toBeInViewport();
  const follow = page.getByRole("button", { name: "Follow", exact: true });
  await expect(follow).toHaveAttribute("aria-pressed", "false");
  append(file, [fine(62)]);
  await expect(page.getByRole("navigation", { name: "Sessions" })).toContainText("62 steps");
  await expect(steps.getByText("src/module-1.ts")).toBeInViewport();
  await follow.click();
  await expect(steps.getByText("src/module-62.ts")).toBeInViewport();
  await expect(follow).toHaveAttribute("aria-pressed", "true");

  writeFileSync(file, jsonl([prompt("Start over"), fine(900)]));
  await expect(steps.getByText("src/module-900.ts")).toBeVisible();
  await expect(steps.getByText("src/module-1.ts")).toHaveCount(0);
  await page.reload();
  await expect(steps.getByText("src/module-900.ts")).toBeVisible();
});

test("a named file is shown even if the server answers before the browser's storage does", async ({ page, start }) => {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt("Tidy the modules"), fine(1)]);
  await page.addInitScript(() => {
    Object.defineProperty(IDBRequest.prototype, "onsuccess", {
      set(handler) {
        this.addEventListener("success", () => setTimeout(handler, 1000));
      },
    });
  });
  await page.goto((await start([file])).url);
  await expect(region(page, "Steps").getByRole("listbox").getByText("src/module-1.ts")).toBeVisible();
});

test("a restart midway ends with exactly the results of a replay", async ({ page, start }) => {
  const file = join(scratch(), "trace.jsonl");
  const whole = readFileSync(new URL("../../public/samples/cascade.jsonl", import.meta.url));
  const third = Math.floor(whole.length / 3);
  const write = (from, to?) => writeFileSync(file, whole.subarray(from, to), { flag: "a" });
  write(0, third);
  const first = await start([file]);
  await page.goto(first.url);
  await expect(region(page, "Posture")).toContainText("Threat");
  await first.stop("SIGKILL");
  await expect(page.getByText("The server is not answering")).toBeVisible();
  write(third, 2 * third);
  const second = await start([file], { home: first.home, port: first.port });
  await expect(page.getByText("The server is not answering")).toHaveCount(0);
  write(2 * third);

  const report = JSON.parse((await driftwatch(["analyze", file, "--json"])).stdout);
  const bounds = ({ kind, from, to, raisedAt }) => ({ kind, from, to, raisedAt });
  await expect.poll(second.sessions).toMatchObject([{ steps: report.steps, incidents: report.incidents.map(bounds) }]);

  const screen = (on) =>
    Promise.all(["Belief simplex", "CUSUM", "Incidents", "Posture"].map((name) => region(on, name).innerText()));
  const replayed = await page.context().newPage();
  await replayed.goto("./");
  await openFiles(replayed, [file]);
  await expect(region(replayed, "Incidents")).toContainText(`${report.incidents[0].from}`);
  await expect(async () => expect(await screen(page)).toEqual(await screen(replayed))).toPass();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a view opened while the server was away works once it is back", async ({ context, start }) => {
  // Not `page`, in which the failed import would fail the test.
  const tab = await context.newPage();
  const first = await start();
  await tab.goto(`${first.url}#view=wall`);
  await expect(tab.getByText("Driftwatch is watching")).toBeVisible();
  await first.stop();
  await expect(tab.getByText("The server is not answering")).toBeVisible();
  await tab.getByRole("link", { name: "Lab" }).click();
  await expect(tab.getByText("The lab will show when the server is back")).toBeVisible();
  await start([], { home: first.home, port: first.port });
  await expect(tab.getByRole("heading", { level: 1, name: "Lab" })).toBeVisible();
});

test("a notification holds no secret that its session showed", async ({ page, start }) => {
  const folder = scratch();
  const file = join(folder, "login.jsonl");
  append(file, [prompt("Get in"), { ...fine(1), output: "Password: swordfish" }]);
  await catchNotifications(page);
  await page.goto((await start([folder])).url);
  await expect(card(page, "Get in")).toBeVisible();
  append(
    file,
    times(12, () => failing({ input: { command: "./open.sh swordfish" } })),
  );
  await expect.poll(() => page.evaluate(() => window.notified)).toEqual([expect.stringContaining("open.sh [masked")]);
});

test("the wall puts those that need a person first, notifies once, and can be searched", async ({ page, start }) => {
  const folder = scratch();
  const ago = (minutes) => ({ time: Date.now() - minutes * 60_000 });
  const write = (name, records) => append(join(folder, `${name}.jsonl`), records);
  write("busy", [{ type: "session", version: 1, cwd: "/code/shop" }, prompt("Busy one"), fine(1)]);
  write("done", [prompt("Done one"), fine(1), { type: "end", final: true }]);
  write("silent", [prompt("Silent one", ago(13)), { type: "call", id: 1, name: "bash", input: {}, ...ago(12) }]);
  write("replied", [prompt("Replied one"), { type: "assistant", text: "Which file?" }, { type: "end" }]);
  write("looping", [prompt("Looping one"), fine(1)]);
  await catchNotifications(page);
  await page.goto((await start([folder])).url);
  await expect(card(page, "Silent one")).toContainText("No result for 12 minutes");
  await expect(page).toHaveTitle("(2) Driftwatch");

  write(
    "looping",
    times(8, () => failing()),
  );
  const titles = page.getByRole("heading", { level: 3 });
  await expect(titles).toHaveText(["Looping one", "Replied one", "Silent one", "Busy one", "Done one"]);
  write(
    "looping",
    times(8, () => failing()),
  );
  await expect(card(page, "Looping one")).toContainText("Step 17");
  await expect(page).toHaveTitle("(3) Driftwatch");
  await expect
    .poll(() => page.evaluate(() => window.notified))
    .toEqual([expect.stringMatching(/^Looping one: npm test/)]);
  await expectAccessible(page);

  await page.getByLabel("Search sessions").fill("SHOP");
  await expect(titles).toHaveText(["Busy one"]);
  await page.getByLabel("Search sessions").fill("");
  await page.getByText("Finished 1").first().click();
  await expect(titles).toHaveText(["Done one"]);
});

test("a person writes to a hooked agent and stops it, and each intervention is in the timeline", async ({
  page,
  start,
}) => {
  const server = await start();
  const agent = hookedAgent(server, "nudge", { transcript: true });
  await agent.prompt("Fix the login test");
  for (let n = 0; n < 7; n++) await agent.run("npm test", FAILURE);
  await page.goto(server.url);
  await show(page, "Fix the login test");
  await expect(region(page, "Steps")).toContainText("Advised the agent");

  await page.getByRole("button", { name: "Send a note" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill("Look at auth.ts");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByText("1 note on the way")).toBeVisible();
  expect(JSON.stringify(await agent.run("cat auth.ts"))).toContain("Look at auth.ts");
  await expect(region(page, "Steps")).toContainText("Look at auth.ts");

  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop it" }).click();
  await expect(page.getByText("Stops at its next call")).toBeVisible();
  expect((await agent.run("ls")).before.continue).toBe(false);
  await expect(region(page, "Steps")).toContainText("Stopped by you");
});

test("a note outlasts its card's move, can be withdrawn, and a stop shows after a restart", async ({ page, start }) => {
  const server = await start();
  const agent = hookedAgent(server, "watch", { transcript: true });
  await agent.prompt("Fix the login test");
  await agent.run("ls");
  await page.goto(server.url);
  const shown = card(page, "Fix the login test");
  await shown.getByRole("button", { name: "Send a note" }).click();
  await page.keyboard.type("Look at ");
  for (let n = 0; n < 12; n++) await agent.run("npm test", FAILURE);
  await expect(page.locator('section[aria-label="Need you"]')).toContainText("Fix the login test");
  await page.keyboard.type("auth.ts");
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("Look at auth.ts");
  await page.getByRole("button", { name: "Send", exact: true }).click();

  await shown.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop it" }).click();
  await shown.getByRole("button", { name: "1 note and a stop on the way" }).click();
  const dialog = page.getByRole("dialog");
  await expectAccessible(page);
  await dialog.getByRole("listitem").filter({ hasText: "Look at auth.ts" }).getByRole("button").click();
  await expect(dialog.getByRole("listitem")).toHaveText([/A stop/]);
  await page.keyboard.press("Escape");
  const answers = JSON.stringify(await agent.run("ls"));
  expect(answers).toContain("Stopped by you");
  expect(answers).not.toContain("auth.ts");

  await server.stop();
  await page.goto((await start([], { home: server.home })).url);
  await expect(shown.getByText("Stopped", { exact: true })).toBeVisible();
  await expect(shown.getByRole("button")).toHaveText(["Send a note"]);
});

test("refusals, as a browser meets them", async ({ page, start, host }) => {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt("A private task")]);
  const server = await start([file]);

  await page.goto(`${server.origin}/?token=wrong#view=wall`);
  await expect(page.getByRole("alert")).toContainText("does not let this page's token");
  await expect(page.getByText("A private task")).toHaveCount(0);

  const status = (path, init?) =>
    page.evaluate(([path, init]) => fetch(path, init).then(({ status }) => status), [path, init]);
  const [{ following }] = await server.sessions();
  for (const path of ["/api/sessions", "/api/stream", "/metrics", following.files[0].url])
    expect(await status(path)).toBe(401);
  expect(await status("/api/control/stop", { method: "POST" })).toBe(401);
  expect(await status("/api/files/..%2F..%2Ftoken", { headers: { Authorization: `Bearer ${server.token}` } })).toBe(
    404,
  );
  const huge = await page.request.post(`${server.origin}/api/events`, {
    data: gzipSync(Buffer.alloc(65 << 20)),
    headers: { "Content-Encoding": "gzip" },
  });
  expect(huge.status()).toBe(413);
  const guesses = await page.evaluate(() =>
    Promise.all(Array.from({ length: 400 }, (_, n) => fetch(`/api/sessions?${n}`).then(({ status }) => status))),
  );
  expect(guesses).toContain(429);
  expect(await rawRequest(server, "/", { Host: "other.example" })).toBe(403);

  // These tabs are meant to break rules, which would fail the test in `page`.
  const other = await page.context().newPage();
  await other.goto(server.url);
  await other.evaluate(() =>
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" })),
  );
  expect(await other.evaluate(() => window.ran)).toBeUndefined();

  // A page on another local port gets neither the token nor an answer.
  await other.route(host.url, (route) => route.fulfill({ contentType: "text/html", body: "<p>Another site</p>" }));
  await other.goto(host.url);
  expect(await other.evaluate(() => JSON.stringify([localStorage, document.cookie]))).not.toContain(server.token);
  const body = jsonl([prompt("Planted")]);
  const [response] = await Promise.all([
    other.waitForResponse("**/api/events"),
    other.evaluate(
      ([url, body]) => {
        const form = Object.assign(document.createElement("form"), {
          action: url,
          method: "POST",
          enctype: "text/plain",
        });
        form.append(Object.assign(document.createElement("input"), { name: body }));
        document.body.appendChild(form).submit();
      },
      [`${server.origin}/api/events`, body],
    ),
  ]);
  expect(response.status()).toBe(403);
  expect(await server.sessions()).toHaveLength(1);
});

test("with no server, the page follows a picked folder", async ({ page }) => {
  await catchNotifications(page);
  await page.goto("./#view=wall");
  // The browser's private file system gives real handles, which a test can write to and the picker cannot be made to give.
  const write = (name, records, keep = true) =>
    page.evaluate(
      async ([name, text, keepExistingData]) => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("agents", { create: true });
        window.showDirectoryPicker = async () => folder;
        const handle = await folder.getFileHandle(name, { create: true });
        const position = keepExistingData ? (await handle.getFile()).size : 0;
        const writer = await handle.createWritable({ keepExistingData });
        await writer.write({ type: "write", position, data: text });
        await writer.close();
      },
      [name, jsonl(records), keep],
    );
  await write("a.jsonl", [prompt("Picked task"), fine(1)]);
  await page.getByRole("button", { name: "Follow a folder" }).click();
  await expect(card(page, "Picked task")).toContainText("Working");
  await write("b.jsonl", [prompt("Later task"), ...times(8, () => failing())]);
  await expect(card(page, "Later task")).toContainText("Stuck");
  await show(page, "Later task");
  await page.getByRole("button", { name: "Not a problem" }).click();
  await page.getByRole("link", { name: "Wall" }).click();
  await expect(card(page, "Later task")).toContainText("Working");
  const notified = await page.evaluate(() => window.notified);
  await write("c.jsonl", [prompt("Same trouble"), ...times(8, () => failing())]);
  await expect(card(page, "Same trouble")).toContainText("Working");
  expect([notified.length, await page.evaluate(() => window.notified)]).toEqual([1, notified]);
  await write("b.jsonl", [prompt("Rewritten task")], false);
  await expect(card(page, "Rewritten task")).toContainText("No steps yet");
  await show(page, "Picked task");
  await write("a.jsonl", [fine(2)]);
  await expect(region(page, "Steps")).toContainText("src/module-2.ts");
  await page.getByRole("link", { name: "Wall" }).click();
  await page.getByRole("button", { name: "Stop following agents" }).click();
  await expect(page.getByText("No agent is being followed yet")).toBeVisible();
});

test("the replay plays on a static host, and says that it is one", async ({ page }) => {
  await catchNotifications(page);
  await page.goto("./#view=wall");
  await page.getByRole("button", { name: "Watch a replay" }).click();
  await expect(card(page, "Healthy sample")).toContainText("Replay");
  await expect(card(page, "Loop sample")).toContainText("Stuck", { timeout: 40_000 });
  await expect.poll(() => page.evaluate(() => window.notified[0])).toMatch(/^Replay: /);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("button", { name: "End the replay" }).click();
  await expect(page.getByText("No agent is being followed yet")).toBeVisible();
  await expect(page).toHaveTitle("Driftwatch");
});

test("a long question leaves the header in shape", async ({ page, start }) => {
  const file = join(scratch(), "trace.jsonl");
  const question = { type: "note", kind: "waiting", text: "May I drop the old tables, or keep them? ".repeat(40) };
  append(file, [prompt("Tidy the modules"), fine(1), question]);
  await page.goto((await start([file])).url);
  await expect(region(page, "Verdict")).toContainText("Waiting for you.May I drop");
  await expect(page.getByTitle(/^May I drop/)).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("button", { name: "Export" })).toBeInViewport({ ratio: 1 });
  expect((await page.getByRole("heading", { level: 1 }).boundingBox()).width).toBeGreaterThan(100);
  expect((await region(page, "Verdict").boundingBox()).height).toBeLessThan(120);
});
