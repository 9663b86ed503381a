/** What a named token can be given. */
export const ROLES = {
  ingest: "send events, spans and forwarded sessions",
  read: "see every session, History, search and metrics",
  control: "read, and send notes and stops, mark incidents and decide reviews",
};
export type TokenRole = keyof typeof ROLES;

/** `hook` reports the hook events of the server's own machine. `owner` reaches its files, keys and programs. */
export type Right = TokenRole | "hook" | "owner";

/** Who made a request. It has a name if it showed a person's or a program's own token. */
export interface Caller {
  name: string | undefined;
  roles: readonly Right[];
}

export const OWNER = "owner";

export function may({ roles }: Caller, right: Right): boolean {
  return roles.includes(right) || roles.includes("owner") || (right === "read" && roles.includes("control"));
}
