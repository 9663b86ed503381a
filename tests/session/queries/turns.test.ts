import { expect, test } from "vitest";
import { billOf, loadPrices } from "../../../src/runs/history/prices.ts";
import { turnBills } from "../../../src/runs/history/session-bill.ts";
import { resultOfTurn, turnSpans } from "../../../src/session/queries/turns.ts";
import { sessionOf, toolLines } from "../../support/analyse.ts";

const user = (text) => ({ type: "user", text });
const reply = (text, input = 0) => ({ type: "assistant", text, tokens: { input, output: 0 } });
const steps = (text, tokens = { input: 100, output: 0 }) => toolLines(text, () => ({ tokens }));

test("each prompt is a turn, with its own steps, tokens and result", async () => {
  const session = await sessionOf([
    user("Fix the sum"),
    ...steps("edit, test"),
    reply("Done.", 7),
    user("Why was it wrong?"),
    reply("It subtracted.", 20),
    user("Now the product"),
    ...steps("edit src/product.ts, test fail"),
    reply("All tests pass.", 3),
    user("Look again"),
    ...steps("read"),
    { type: "note", kind: "interrupt", text: "" },
    user("Hello?"),
  ]);
  const turns = turnSpans(session);
  expect(turns.map(({ prompt, from, to, tokens }) => [prompt, to - from + 1, tokens.total])).toEqual([
    ["Fix the sum", 2, 207],
    ["Why was it wrong?", 0, 20],
    ["Now the product", 2, 203],
    ["Look again", 1, 100],
    ["Hello?", 0, 0],
  ]);
  expect(turns.map((turn) => resultOfTurn(session, turn))).toEqual([
    { tone: "good", text: "1 file changed. Passed since the last edit: tests. No commit." },
    { tone: "neutral", text: "It subtracted." },
    { tone: "bad", text: "Failed: its steps contradict a claim." },
    { tone: "warn", text: "Interrupted." },
    { tone: "neutral", text: "No reply." },
  ]);
});

test("a turn costs what its tokens cost, and nothing is priced for an unknown model", async () => {
  const prices = await loadPrices({ own: { input: 1, output: 10, cacheRead: 0.1 } });
  const costs = async (model) => {
    const session = await sessionOf([
      { type: "session", version: 1, model },
      user("Write"),
      ...steps("write", { input: 1e6, output: 1e6 }),
      user("Read"),
      ...steps("read", { input: 2e6, cached: 2e6, output: 0 }),
    ]);
    const bill = billOf(session.usage, session.cost, prices);
    return turnBills(turnSpans(session), bill, session.model, prices).map(({ cost }) => cost);
  };
  expect(await costs("own")).toEqual([expect.closeTo(11), expect.closeTo(0.2)]);
  expect(await costs("unheard-of")).toEqual([null, null]);
});

test("a false claim in a turn without steps is laid to that turn, and to no other with the same prompt", async () => {
  const session = await sessionOf([
    user("Status?"),
    reply("I have not begun."),
    user("Fix it"),
    ...steps("edit, test fail"),
    reply("One test still fails."),
    user("Status?"),
    reply("All tests pass."),
  ]);
  expect(turnSpans(session).map((turn) => resultOfTurn(session, turn).tone)).toEqual(["neutral", "warn", "bad"]);
});
