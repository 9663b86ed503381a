import type { Tokens } from "./token.ts";

/** What a file of routes is given. */
export interface ServerContext {
  pageFolder: string;
  /** The address that the server listens on. */
  host: string;
  tokens: Tokens;
}
