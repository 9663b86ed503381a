import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { traceRecords } from "../rules/traces.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { utf16 } from "../support/packing.ts";
import { serve } from "../support/server.ts";
import {
  analysed,
  expect,
  expectAccessible,
  openFiles,
  region,
  showDetails,
  test,
  traceFile,
} from "./support/index.ts";

const trace = (steps, session) => traceFile("run.jsonl", traceRecords(steps, session));

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return download.path();
}

async function loadRules(page, file) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Load rules" }).click(),
  ]);
  await chooser.setFiles(file);
}

test("the Posture panel follows the cursor, and its receipt checks out on the command line", async ({ page }) => {
  const file = trace("read, edit, sh git reset --hard, read, test, read");
  await page.goto("./");
  await openFiles(page, file);
  const panel = region(page, "Posture");
  await expect(panel.getByRole("img", { name: "Posture states, now Normal" })).toBeVisible();
  await panel.getByRole("button", { name: "Go to step 4" }).click();
  await expect(panel.getByRole("img", { name: "Posture states, now Safe distance" })).toBeVisible();
  await expect(panel.getByRole("list", { name: "Latest changes" })).toContainText("Orienting: a destructive command");
  await showDetails(page);
  await expect(region(page, "Lanes").locator("[aria-current=step]")).toHaveText("Writing");
  await expect(panel.getByRole("img", { name: "Posture over time" }).locator("[data-tone=warn]")).toHaveAttribute(
    "x",
    "3",
  );
  await expectAccessible(page);

  const receipt = await downloaded(page, page.getByRole("button", { name: "Save the receipt" }));
  const path = join(scratch(), file.name);
  writeFileSync(path, file.buffer);
  expect((await driftwatch(["receipt", "check", receipt, path])).stdout).toContain("The receipt matches: 6 steps");
});

test("a violated rule is an incident with its automaton drawn, and a bad file is refused with its line", async ({
  page,
}) => {
  await page.goto("./");
  await openFiles(page, trace("test, edit, sh git push"));
  await page.getByRole("button", { name: "Settings" }).click();
  await loadRules(page, {
    name: "bad.yaml",
    mimeType: "text/yaml",
    buffer: Buffer.from("states: [a]\ninitial_state: b\ntransitions: []"),
  });
  await expect(page.getByRole("alert")).toContainText("bad.yaml, line 2");
  const rules = utf16(readFileSync("examples/rules/test-before-push.yaml", "utf8"));
  await loadRules(page, { name: "test-before-push.yaml", mimeType: "text/yaml", buffer: rules });
  await expect(page.getByRole("button", { name: "Remove rules" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(region(page, "Incidents")).toContainText("git push ran against the rules");
  const panel = region(page, "Posture");
  await expect(panel.getByRole("img", { name: "Rule states, now untested" })).toBeVisible();
  await expect(panel).toContainText("push while untested");
  await page.keyboard.press("Home");
  await expect(panel.getByRole("img", { name: "Rule states, now tested" })).toBeVisible();
});

for (const served of [false, true]) {
  test(`a tolerated incident stays visible, lasts and can be undone, ${served ? "on the server" : "in the browser"}`, async ({
    page,
  }) => {
    const server = served ? await serve() : undefined;
    try {
      // A slow server lets both halves of a double click arrive before its answer.
      await page.route("**/api/memory", (route) => setTimeout(() => route.continue(), 500));
      await page.goto(server?.url ?? "./");
      await openFiles(page, trace("test fail ×10", { cwd: "/work/shop" }));
      const incidents = region(page, "Incidents");
      await incidents.getByRole("button", { name: "Not a problem" }).dblclick({ delay: 60 });
      await expect(incidents).toContainText("Tolerated");
      await page.reload();
      await analysed(page);
      await expect(incidents).toContainText("Tolerated");
      await expect(incidents).toContainText("npm test");
      await incidents.getByRole("button", { name: "Undo" }).click();
      await incidents.getByRole("button", { name: "Real problem" }).dblclick();
      await expect(incidents).toContainText("Known problem");
      const memory = server
        ? await (await server.fetch("/api/memory?project=/work/shop")).json()
        : JSON.parse(await page.evaluate(() => localStorage.getItem("driftwatch-memory:/work/shop")));
      expect(memory.marks).toMatchObject([{ store: "threat" }]);
      await page.getByRole("button", { name: "Settings" }).click();
      await expect(page.getByRole("dialog")).toContainText(served ? "on the server, and stay" : "Settings, feedback");
    } finally {
      await server?.stop();
    }
  });
}
