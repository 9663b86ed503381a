import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { Detector } from "../../src/monitor/detector.ts";
import { pomdpOf } from "../../src/policy/costs.ts";
import { solveGrid } from "../../src/policy/value-iteration.ts";
import { toStep } from "../../src/trace/step.ts";
import { run } from "../support/run.ts";

/** Microseconds of CPU for each item, at best of three. */
function cost(items, work) {
  const rounds = [0, 1, 2].map(() => {
    const start = process.cpuUsage();
    work();
    return process.cpuUsage(start).user;
  });
  return Math.min(...rounds) / items;
}

export default function detector({ report }) {
  const settings = { model: DEFAULT_MODEL, planner: solveGrid(pomdpOf(DEFAULT_MODEL)) };
  const steps = run("(read ×3, search, edit, test fail, edit, test) ×125");
  const perStep = (reports, length) =>
    cost(length, () => {
      const watcher = new Detector(settings);
      for (let at = 0; at < length; at++) watcher.observe(toStep(at + 1, reports[at % reports.length]));
    });
  const padded = (size) =>
    steps
      .slice(0, 200)
      .map((step) => JSON.parse(JSON.stringify({ ...step, output: step.output.padEnd(size, `\n${step.output}`) })));

  perStep(steps, 10_000);
  const short = { name: "10,000 steps", value: perStep(steps, 10_000) };
  report({
    name: "detection per step, 200,000 steps",
    value: perStep(steps, 200_000),
    unit: "µs",
    baseline: short,
    atMost: 1.3,
  });
  const small = { name: "2 kB outputs", value: perStep(padded(2000), 20_000) };
  report({
    name: "detection per step, 200 kB outputs",
    value: perStep(padded(200_000), 20_000),
    unit: "µs",
    baseline: small,
    atMost: 1.5,
  });
}
