import { createHmac, randomBytes } from "node:crypto";
import { InputError } from "../../trace/input-error.ts";
import { dataPath, readText, writeAtomic } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { isNamedToken } from "../store/tokens.ts";

export interface AccessTokens {
  /** The owner's, which may do everything. */
  person: string;
  /** Only reports hook events. It sits in a settings file that the agent itself can read. */
  hook: string;
}

const TOKEN_BYTES = 24;

/** The tokens, made on first use. Deleting the data folder's `token` file revokes both. */
export async function lastingTokens(): Promise<AccessTokens> {
  const file = dataPath("token");
  const person = await withLock(file, async () => {
    if (!readText(file)?.trim()) writeAtomic(file, `${randomBytes(TOKEN_BYTES).toString("hex")}\n`);
    return readText(file)!.trim();
  });
  return { person, hook: createHmac("sha256", person).update("hooks").digest("hex") };
}

const SHORTEST_SAFE_TOKEN = 16;

/** The owner's token, if DRIFTWATCH_TOKEN sets it. A named token there is one that this machine shows another server. */
function givenOwnerToken(): string | undefined {
  const given = process.env.DRIFTWATCH_TOKEN?.trim();
  if (!given || isNamedToken(given)) return undefined;
  if (!/^[!-~]+$/.test(given)) throw new InputError("DRIFTWATCH_TOKEN may hold only ASCII letters, digits and signs.");
  if (given.length < SHORTEST_SAFE_TOKEN) {
    console.error("driftwatch: DRIFTWATCH_TOKEN is short enough to guess. Make one with `openssl rand -hex 24`.");
  }
  return given;
}

export interface OwnerAccess {
  tokens: AccessTokens;
  isGiven: boolean;
  /** The page's address, as it may be printed. A token that was handed in is a secret that must not reach a log. */
  shownAt(origin: string): string;
}

/** The tokens that a server of this machine takes. Installed hooks keep theirs, whatever DRIFTWATCH_TOKEN says. */
export async function ownerAccess(): Promise<OwnerAccess> {
  const given = givenOwnerToken();
  const { person, hook } = await lastingTokens();
  return {
    tokens: { person: given ?? person, hook },
    isGiven: given !== undefined,
    shownAt: (origin) => (given ? `${origin}/ (the owner's token is DRIFTWATCH_TOKEN)` : `${origin}/?token=${person}`),
  };
}
