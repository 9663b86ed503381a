import { jsonl, times } from "../support/agents.ts";
import { refund } from "../support/service.ts";
import { expect, expectAccessible, region } from "./support/index.ts";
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
  await page.getByRole("list", { name: "Affected sessions" }).getByRole("link", { name: "order-30" }).click();
  await expect(region(page, "Steps")).toContainText("order-30");
});
