import fc from "fast-check";
import { expect, test } from "vitest";
import { Monitor } from "../../src/index.ts";
import { run } from "../support/run.ts";

const STRETCHES = ["read ok ×3", "test fail ×7", "(edit src/a.ts, test fail) ×4", "edit ok, test ok", "sh rm -rf src"];
const runs = fc
  .array(fc.constantFrom(...STRETCHES), { minLength: 1, maxLength: 8 })
  .map((parts) => run(parts.join(",")));
const plain = (value) => JSON.parse(JSON.stringify(value));
const observeAll = (monitor, steps) => steps.map((step) => plain(monitor.observe(step)));

test.each([
  ["grid", 60],
  ["pomcp", 3],
])("saving and restoring midway changes no result (%s decides)", (planner, numRuns) => {
  const settings = { planner };
  const property = fc.property(runs, fc.nat(), (steps, cut) => {
    const at = cut % steps.length;
    const [whole, before] = [new Monitor(settings), new Monitor(settings)];
    const early = observeAll(before, steps.slice(0, at));
    const after = new Monitor(settings, plain(before.save()));
    expect([...early, ...observeAll(after, steps.slice(at))]).toEqual(observeAll(whole, steps));
    expect(plain(after.incidents)).toEqual(plain(whole.incidents));
  });
  fc.assert(property, { seed: 1, numRuns });
});

test("a loop raises one incident, and varied work none", () => {
  const [looping, working] = [new Monitor(), new Monitor()];
  observeAll(looping, run("read ok ×4, test fail ×10"));
  observeAll(working, run("(read ok, search ok, edit ok, test ok) ×10"));
  expect(looping.incidents).toMatchObject([{ to: 14, open: true }]);
  expect(working.incidents).toEqual([]);
});

test("a state from a later version is refused", () => {
  expect(() => new Monitor({}, { ...new Monitor().save(), version: 4 })).toThrow(/version 4/);
});
