import { jsonl, times } from "../support/agents.ts";
import { refund } from "../support/service.ts";
import { expect, expectAccessible, region } from "./support/index.ts";
import { catchNotifications } from "./support/notifications.ts";
import { test } from "./support/serving.ts";

test("the wall shows an outage on top, and its link leads to the sessions", async ({ page, start }) => {
  const server = await start();
  const runs = times(30, (n) => refund(`order-${n}`, "HTTP 503", "1.1"));
  await server.fetch("/api/events", { method: "POST", body: jsonl(runs.flat()) });
  const outages = async () => (await (await server.fetch("/api/sessions")).json()).outages;
  await expect.poll(outages, { timeout: 20_000 }).toMatchObject([{ sessions: 30 }]);
  await page.goto(`${server.url}#outage=${(await outages())[0].id}`);
  await expect(page.getByRole("list", { name: "Outages" })).toContainText("issue_refund has failed with 503 in 30");
  await expect(region(page, "Need you").getByRole("heading", { name: "refunds 30" })).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Search sessions").fill("order-3");
  for (const name of [/^Hide/, /^Show the (latest|sessions)/]) await page.getByRole("button", { name }).click();
  await expect(page.getByLabel("Search sessions")).toHaveValue("order-3");
  await page.setViewportSize({ width: 390, height: 800 });
  const latest = page.getByRole("list", { name: "Affected sessions" }).getByRole("link", { name: "order-30" });
  await expect(latest).toBeInViewport({ ratio: 0.9 });
  await latest.click();
  await expect(region(page, "Steps")).toContainText("order-30");
});

test("an outage notifies once, masked, and once more when it clears", async ({ page, start }) => {
  const server = await start();
  const push = (runs) => server.fetch("/api/events", { method: "POST", body: jsonl(runs.flat()) });
  const notified = () => page.evaluate(() => window.notified.filter((text) => text.includes("sessions since")));
  await catchNotifications(page);
  await page.goto(server.url);
  await push(times(30, (n) => refund(`down-${n}`, "HTTP 503", "/home/grace/build")));
  await expect
    .poll(notified, { timeout: 20_000 })
    .toEqual([expect.stringMatching(/^refunds: issue_refund has failed with 503 in .*, all on ~\/build$/)]);

  await page.reload();
  await expect(page.getByRole("list", { name: "Outages" })).toBeVisible();
  await push(times(60, (n) => refund(`mended-${n}`)));
  await expect.poll(notified, { timeout: 20_000 }).toEqual([expect.stringMatching(/^refunds: Cleared at /)]);
});
