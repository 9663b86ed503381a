import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { pomdpOf } from "../../src/policy/costs.ts";
import { DEFAULT_SIMULATIONS, pomcpPlanner } from "../../src/policy/pomcp-planner.ts";
import { solveGrid } from "../../src/policy/value-iteration.ts";
import { optimalValues } from "../policy/problems.ts";
import { referencePomdp } from "../support/reference-model.ts";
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
}
