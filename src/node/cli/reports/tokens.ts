import { setTimeout as sleep } from "node:timers/promises";
import type { Role } from "../../../live/roles.ts";
import { openStore } from "../../store/open.ts";
import { createToken, listTokens, revokeToken, TOKENS_FRESH_MS } from "../../store/tokens.ts";
import { columns } from "../terminal.ts";

/** Waits until every server has read the tokens again and has then checked its streams. */
const untilInForce = (): Promise<void> => sleep(2 * TOKENS_FRESH_MS);

export async function create(name: string, { role }: { role: Role[] }): Promise<void> {
  const token = await createToken(await openStore(), name, role);
  await untilInForce();
  console.error(`The token of ${name} (${role.join(", ")}). Only its hash is kept, so copy it now:`);
  console.log(token);
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const tokens = (await listTokens(await openStore()))
    .map(({ name, roles, createdAt }) => ({ name, roles, created: new Date(createdAt).toISOString() }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const rows = tokens.map(({ name, roles, created }) => [name, roles.join(","), created.slice(0, 10)]);
  if (json) for (const token of tokens) console.log(JSON.stringify(token));
  else if (rows.length > 0) console.log(columns([["Name", "Roles", "Created"], ...rows]).join("\n"));
  else console.log("There are no named tokens. Make one with `driftwatch token create NAME --role read`.");
}

export async function revoke(name: string): Promise<void> {
  await revokeToken(await openStore(), name);
  await untilInForce();
  console.log(`The token of ${name} no longer works.`);
}
