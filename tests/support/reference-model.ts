import { ACTIONS } from "../../src/policy/pomdp.ts";
import reference from "../health/fixtures/reference.json" with { type: "json" };

export { reference };

const { prior, transition, emissions, actionTransitions, rewards, discount } = reference.model;

/** The four dimensions are independent given the state, which makes 24 joint observations. */
const emission = prior.map((_, state) =>
  [emissions.tool, emissions.progress, emissions.user, emissions.errors].reduce(
    (joint, dimension) => joint.flatMap((chance) => dimension[state].map((factor) => chance * factor)),
    [1],
  ),
);

export const jointObservation = ([tool, progress, user, errors]) => ((tool * 3 + progress) * 2 + user) * 2 + errors;

export const referenceHmm = { prior, transition, emission };

export const referencePomdp = (preset) => ({
  transition: ACTIONS.map((action) => actionTransitions[action]),
  observation: emission,
  reward: ACTIONS.map((action) => rewards[preset][action]),
  discount,
});
