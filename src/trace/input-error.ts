/** The user's input is at fault. The message says what was wrong, where, and what to try; commands exit 2. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The bytes could not be had. Unlike a fault in them, this may pass: a growing file is tried again. */
export class UnreadableError extends InputError {}
