import { join } from "node:path";
import { answered, intoDoubt, TASK, verdict } from "../judge/support.ts";
import { append, failing, fine, prompt } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { serve } from "../support/server.ts";
import { expect, region, showDetails, test } from "./support/index.ts";

for (const [stuck, action] of [
  [0.95, "Correct"],
  [0.05, "Continue"],
]) {
  test(`an opinion of ${stuck} appears in the steps of an open session, and explains the action`, async ({ page }) => {
    const model = await modelServer(() => verdict(stuck, { reason: "It reruns <b>one</b> test without an edit." }));
    const file = join(scratch(), "trace.jsonl");
    append(file, [prompt(TASK), fine(0)]);
    const server = await serve([file, "--judge"], { env: model.env.openai });
    try {
      await page.goto(server.url);
      await expect(region(page, "Steps")).toContainText("module-0");
      append(file, intoDoubt([fine(0)]).slice(1));
      await answered(model);
      append(file, [failing()]);
      const said = `${100 * stuck}% likely stuck, says test-model: It reruns <b>one</b> test`;
      await expect(region(page, "Steps")).toContainText(said);
      await showDetails(page);
      await expect(region(page, "Why this action")).toContainText("Evidence, from a second opinion");
      await expect(region(page, "Why this action").getByText(action, { exact: true })).toHaveCount(2);
    } finally {
      await server.stop();
      model.close();
    }
  });
}
