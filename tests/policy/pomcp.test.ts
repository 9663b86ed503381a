import { expect, test } from "vitest";
import { pick, seededRandom } from "../../src/health/random.ts";
import { type GenerativeModel, Pomcp } from "../../src/policy/pomcp.ts";
import { pomcpPlanner } from "../../src/policy/pomcp-planner.ts";
import { referencePomdp } from "../support/reference-model.ts";
import { best, LISTEN, OPEN_LEFT, OPEN_RIGHT, optimalValues } from "./problems.ts";

const SIDES = ["left", "right"] as const;
type Side = (typeof SIDES)[number];

/** Only a simulator: what is heard depends on the action, and rollouts just listen for ever. */
const tiger: GenerativeModel<Side> = {
  actions: 3,
  observations: 2,
  discount: 0.95,
  exploration: 110,
  step(outcome, action, random) {
    const side = SIDES.indexOf(outcome.state);
    if (action === LISTEN) {
      outcome.reward = -1;
      outcome.observation = random() < 0.85 ? side : 1 - side;
    } else {
      outcome.reward = action === [OPEN_LEFT, OPEN_RIGHT][side] ? -100 : 10;
      outcome.state = pick(SIDES, random);
      outcome.observation = random() < 0.5 ? 0 : 1;
    }
  },
  rollout: () => -20,
};

const searchFrom = (particles: readonly Side[], seed: number) =>
  new Pomcp(tiger, (random) => pick(particles, random), 20_000, seed).simulate();
const shareLeft = (particles: Side[]) => particles.filter((side) => side === "left").length / particles.length;

test("particles follow Bayes' rule", () => {
  const once = searchFrom(SIDES, 1).particles(LISTEN, 0);
  expect(shareLeft(once)).toBeCloseTo(0.85, 1.5);
  expect(shareLeft(searchFrom(once, 2).particles(LISTEN, 0))).toBeCloseTo(0.9698, 1.5);
});

test("plays Tiger from particles alone: listens while in doubt, then opens the other door", () => {
  const random = seededRandom(7);
  const world = { state: pick(SIDES, random), observation: 0, reward: 0 };
  let particles: readonly Side[] = SIDES;
  let lead = 0;
  let opened = 0;
  for (let turn = 0; turn < 40; turn++) {
    const search = searchFrom(particles, turn);
    const action = best(search.values());
    const open = lead > 0 ? OPEN_RIGHT : OPEN_LEFT;
    // At a lead of two, opening wins by about 1 in 25: less than the error of a belief made of particles.
    expect([[LISTEN], [LISTEN], [LISTEN, open]][Math.abs(lead)] ?? [open]).toContain(action);
    if (action !== LISTEN) opened++;
    tiger.step(world, action, random);
    lead = action === LISTEN ? lead + 1 - 2 * world.observation : 0;
    particles = search.particles(action, world.observation);
  }
  expect(opened).toBeGreaterThan(5);
});

test("a search in instalments equals one run whole, and stops at its budget", () => {
  const planner = pomcpPlanner(referencePomdp("general"), { simulations: 5000 });
  const search = planner.search([0.2, 0.5, 0.3]).simulate(1).simulate(1233).simulate(9000);
  expect(search.simulations).toBe(5000);
  expect(search.values()).toEqual(planner.values([0.2, 0.5, 0.3]));
});

test("more simulations bring the values closer to the optimum", () => {
  const error = (simulations: number) => {
    const planner = pomcpPlanner(referencePomdp("general"), { simulations });
    return optimalValues("general")
      .slice(0, 10)
      .flatMap(({ belief, values }) => planner.values(belief).map((value, action) => Math.abs(value - values[action])))
      .reduce((sum, gap) => sum + gap);
  };
  expect(error(50_000)).toBeLessThan(0.75 * error(200));
});
