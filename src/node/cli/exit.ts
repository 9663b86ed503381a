/** Exit codes of every command but `task`, which keeps its own protocol. */
export const EXIT = { fine: 0, checkFailed: 1, badInput: 2, undecided: 3 } as const;
