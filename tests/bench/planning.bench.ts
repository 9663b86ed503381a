import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { Monitor } from "../../src/monitor/monitor.ts";
import { pomdpOf } from "../../src/policy/costs.ts";
import { DEFAULT_SIMULATIONS, pomcpPlanner } from "../../src/policy/pomcp-planner.ts";
import { solveGrid } from "../../src/policy/value-iteration.ts";
import { optimalValues } from "../policy/problems.ts";
import { referencePomdp } from "../support/reference-model.ts";
import { run } from "../support/run.ts";
import { race } from "./measure.ts";

export default async function planning({ report }) {
  const beliefs = optimalValues("general").map(({ belief }) => belief);
  for (const [name, problem] of [
    ["reference model", referencePomdp("general")],
    ["built-in model", pomdpOf(DEFAULT_MODEL)],
  ]) {
    const planner = pomcpPlanner(problem);
    const { solve, search } = await race({
      solve: () => solveGrid(problem),
      search: () => beliefs.map((belief) => planner.values(belief)),
    });
    report({ name: `Solve the policy, ${name}`, value: solve, unit: "ms", atMost: 30 });
    const value = (beliefs.length * DEFAULT_SIMULATIONS) / search / 1000;
    report({ name: `POMCP, ${name}`, value, unit: "million simulations/s", atLeast: 1.5 });
  }

  const steps = run("(read ×3, search, edit, test fail, edit, test) ×10, test fail ×12, (read, edit, test) ×36");
  const deciding = (planner) => () => {
    // Fresh settings have searched no belief yet.
    const monitor = new Monitor({ planner });
    for (const step of steps) monitor.observe(step);
  };
  const { grid, pomcp } = await race({ grid: deciding("grid"), pomcp: deciding("pomcp") });
  const baseline = { name: "the grid", value: grid / steps.length };
  report({ name: `POMCP deciding ${steps.length} steps, each`, value: pomcp / steps.length, unit: "ms", baseline });
}
