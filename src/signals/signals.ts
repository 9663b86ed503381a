export interface Signal {
  id: string;
  /** In plain words, for a person reading why a step scored high. */
  label: string;
}

export const SIGNALS: readonly Signal[] = [
  { id: "failed", label: "The call failed" },
  { id: "sameCall", label: "The same call as a recent step" },
];
