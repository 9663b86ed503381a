import { setTimeout as sleep } from "node:timers/promises";
import type { TokenRole } from "../../../live/roles.ts";
import { chooseDatabase, openStore } from "../../store/open.ts";
import type { DataStore } from "../../store/store.ts";
import { createToken, listTokens, revokeToken, TOKENS_FRESH_MS } from "../../store/tokens.ts";
import { columns } from "../terminal.ts";

interface Flags {
  database?: string;
}

function storeOf({ database }: Flags): Promise<DataStore> {
  chooseDatabase(database);
  return openStore();
}

/** Waits until every server has read the tokens again and has then checked its streams. */
const untilInForce = (): Promise<void> => sleep(2 * TOKENS_FRESH_MS);

export async function create(name: string, flags: Flags & { role: TokenRole[] }): Promise<void> {
  const token = await createToken(await storeOf(flags), name, flags.role);
  await untilInForce();
  console.error(`The token of ${name} (${flags.role.join(", ")}). Only its hash is kept, so copy it now:`);
  console.log(token);
}

export async function list(flags: Flags & { json?: boolean }): Promise<void> {
  const tokens = (await listTokens(await storeOf(flags)))
    .map(({ name, roles, createdAt }) => ({ name, roles, created: new Date(createdAt).toISOString() }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const rows = tokens.map(({ name, roles, created }) => [name, roles.join(","), created.slice(0, 10)]);
  if (flags.json) for (const token of tokens) console.log(JSON.stringify(token));
  else if (rows.length > 0) console.log(columns([["Name", "Roles", "Created"], ...rows]).join("\n"));
  else console.log("There are no named tokens. Make one with `driftwatch token create NAME --role read`.");
}

export async function revoke(name: string, flags: Flags): Promise<void> {
  await revokeToken(await storeOf(flags), name);
  await untilInForce();
  console.log(`The token of ${name} no longer works.`);
}
