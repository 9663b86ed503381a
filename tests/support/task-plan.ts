/** `"a b+c d:proceed"`: a, then b and c in parallel, then d with the retry strategy `proceed`. */
export function planOf(spelled) {
  const steps = spelled.split(" ").flatMap((stage) => {
    const members = stage.split("+").map((member) => member.split(":"));
    return members.map(([id, strategy = "escalate"], index) => ({
      id,
      action: `Do ${id}`,
      success_criteria: `${id} is checked`,
      retry_strategy: strategy,
      can_parallel_with: index > 0 ? [members[0][0]] : [],
    }));
  });
  return { plan: { goal: "Reach the goal", steps } };
}

export const planYaml = (spelled) => JSON.stringify(planOf(spelled), null, 2);
