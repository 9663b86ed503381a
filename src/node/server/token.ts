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

/** The owner's token, if DRIFTWATCH_TOKEN sets it. A named token there is one that this machine shows another server. */
export function givenOwnerToken(): string | undefined {
  const given = process.env.DRIFTWATCH_TOKEN?.trim();
  if (!given || isNamedToken(given)) return undefined;
  if (!/^[!-~]+$/.test(given)) throw new InputError("DRIFTWATCH_TOKEN may hold only ASCII letters, digits and signs.");
  return given;
}
