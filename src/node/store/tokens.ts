/** Named tokens. The store holds only their hashes. */

import { hash, randomBytes } from "node:crypto";
import { OWNER, type TokenRole } from "../../live/roles.ts";
import { InputError } from "../../trace/input-error.ts";
import type { DataStore, StoreReader } from "./store.ts";

/** The kind of the documents, whose keys are the tokens' names in lower case. */
const TOKENS = "tokens";
const PREFIX = "dwt_";
const TOKEN_BYTES = 24;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u;

/** A server trusts its copy of the tokens for this long, and checks its open streams this often. */
export const TOKENS_FRESH_MS = 250;

export interface NamedToken {
  version: 1;
  name: string;
  roles: TokenRole[];
  hash: string;
  createdAt: number;
}

export const isNamedToken = (token: string): boolean => token.startsWith(PREFIX);

/** A token is 192 random bits, so it needs no salt and no slow hash. */
export const hashOfToken = (token: string): string => hash("sha256", token);

export async function listTokens(store: StoreReader): Promise<NamedToken[]> {
  return [...(await store.list<NamedToken>(TOKENS)).values()];
}

/** Gives the token, which cannot be had again. */
export async function createToken(store: DataStore, name: string, roles: TokenRole[]): Promise<string> {
  if (!NAME.test(name)) throw new InputError("A token's name is up to 64 letters, digits and the signs . _ @ -");
  const key = name.toLowerCase();
  if (key === OWNER) throw new InputError("That name is taken by the owner's token, which DRIFTWATCH_TOKEN sets.");
  const token = PREFIX + randomBytes(TOKEN_BYTES).toString("hex");
  const named: NamedToken = { version: 1, name, roles, hash: hashOfToken(token), createdAt: Date.now() };
  await store.write(async (writer) => {
    if (await writer.get(TOKENS, key)) throw new InputError(`A token is named ${name} already. Revoke it first.`);
    await writer.put(TOKENS, key, named);
  });
  return token;
}

export function revokeToken(store: DataStore, name: string): Promise<void> {
  const key = name.toLowerCase();
  return store.write(async (writer) => {
    if (!(await writer.get(TOKENS, key)))
      throw new InputError(`No token is named ${name}. See \`driftwatch token list\`.`);
    await writer.put(TOKENS, key, undefined);
  });
}
