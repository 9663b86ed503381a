/** What the server and the page agree on. */

/** The name of the `<meta>` by which the page knows that Driftwatch serves it, and not a static host. */
export const SERVER_MARK = "driftwatch-server";

export type HookMode = "watch" | "nudge" | "guard";
