import { calcPrice, findProvider } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { asOwnPrices } from "../../../src/runs/history/own-prices.ts";
import { loadPrices } from "../../../src/runs/history/prices.ts";
import { PROMPT_BANDS } from "../../../src/session/usage.ts";
import { claudeSession, digestsOf, historyOf, passes, START } from "../../support/history.ts";

async function billFor(model, usages, own) {
  const steps = usages.map((usage) => ({ ...passes("ls"), usage }));
  return historyOf(await digestsOf([claudeSession(0, steps, { model })]), await loadPrices(own)).bill;
}

test("a session costs what the table's own calculator gives for its requests, and nothing is fetched", async () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  const count = fc.nat(120_000);
  const models = fc.constantFrom("claude-sonnet-4-5-20250929", "claude-opus-4-6", "claude-haiku-4-5");
  const property = fc.asyncProperty(
    models,
    fc.array(fc.tuple(count, count, count, count, count), { minLength: 1 }),
    async (model, requests) => {
      let expected = 0;
      const usages = requests.map(([fresh, read, short, long, output]) => {
        const cache = { cache_read_tokens: read, cache_write_tokens: short + long, cache_write_1h_tokens: long };
        const usage = { input_tokens: fresh + read + short + long, output_tokens: output, ...cache };
        expected += calcPrice(usage, model, { timestamp: new Date(START) }).total_price;
        return {
          input_tokens: fresh,
          output_tokens: output,
          cache_read_input_tokens: read,
          cache_creation_input_tokens: short + long,
          cache_creation: { ephemeral_1h_input_tokens: long },
        };
      });
      expect((await billFor(model, usages)).cost).toBeCloseTo(expected, 8);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
  expect(fetched).not.toHaveBeenCalled();
});

test("the bands are the sizes at which the main providers' prices rise", () => {
  const table = JSON.stringify(["anthropic", "openai", "google"].map((providerId) => findProvider({ providerId })));
  const starts = new Set(Array.from(table.matchAll(/"start":(\d+)/g), ([, start]) => Number(start)));
  expect(starts).toEqual(new Set(PROMPT_BANDS));
});

test("fast mode costs its multiple, and is unknown where that is not known", async () => {
  expect((await billFor("claude-opus-4-6", [{ speed: "fast" }])).cost).toBeCloseTo((1000 * 30 + 100 * 150) / 1e6, 9);
  expect((await billFor("claude-haiku-4-5", [{ speed: "fast" }])).cost).toBeNull();
});

test("an unknown model is unknown until the user prices it", async () => {
  expect(await billFor("homemade", [{}])).toEqual({ tokens: 1100, cost: null, unpriced: 1100 });
  expect((await billFor("homemade", [{}], { homemade: { input: 2, output: 10 } })).cost).toBeCloseTo(0.003, 9);
  expect((await billFor("us.anthropic.claude-haiku-4-5", [{}])).cost).toBeCloseTo(0.0015, 9);
});

test.each([
  [undefined],
  [{ a: 3 }],
  [{ a: { input: 1 } }],
  [{ a: { input: "1", output: 1 } }],
  [{ a: { input: 1, output: 1, cached: 1 } }],
])("refuses %j as prices", (value) => expect(() => asOwnPrices(value, "prices.json")).toThrow(/^prices.json: /));

test("the window is the trace's, else the table's unless the session shows another", async () => {
  const { windowOf } = await loadPrices();
  const use = { used: 1, peak: 170_000, model: "claude-opus-4-6" };
  expect(
    [{ window: 258_400 }, {}, { compactedAt: 165_000 }, { peak: 2e6 }, { model: "homemade" }].map((change) =>
      windowOf({ ...use, ...change }),
    ),
  ).toEqual([258_400, 1e6, 200_000, undefined, undefined]);
});
