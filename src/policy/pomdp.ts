/** In order of how much they interfere with the agent. */
export const ACTIONS = ["continue", "gather", "correct", "escalate"] as const;
export type Action = (typeof ACTIONS)[number];

export const PRESETS = ["general", "conservative", "permissive"] as const;
export type Preset = (typeof PRESETS)[number];

/** A partially observable decision problem as tables (Kaelbling, Littman and Cassandra 1998). */
export interface Pomdp {
  /** `transition[action][state][next]` */
  transition: number[][][];
  /** `observation[next][observation]` */
  observation: number[][];
  /** `reward[action][state]` */
  reward: number[][];
  discount: number;
}

export interface Planner {
  /** The expected discounted reward of each action at a belief, in the order of the problem's actions. */
  values(belief: ArrayLike<number>): ArrayLike<number>;
}
