import { type Command, InvalidArgumentError } from "commander";
import { ROLES, type TokenRole } from "../../../live/roles.ts";

const work = (): Promise<typeof import("../actions/tokens.ts")> => import("../actions/tokens.ts");

function parseRoles(text: string, before: TokenRole[] = []): TokenRole[] {
  const roles = text.toLowerCase().split(/[\s,]+/) as TokenRole[];
  if (roles.every((role) => Object.hasOwn(ROLES, role))) return [...new Set([...before, ...roles])];
  throw new InvalidArgumentError(`Give one or more of ${Object.keys(ROLES).join(", ")}.`);
}

export function define(command: Command): void {
  command.description("Create, list and revoke the named tokens of people and programs");
  const roles = Object.entries(ROLES).map(([role, effect]) => `\n  ${role.padEnd(7)}  ${effect}`);
  command
    .command("create")
    .description("Print a new token. It is shown this once")
    .argument("<name>", "whose it is; shown beside their notes and stops")
    .requiredOption("--role <roles>", "what it may do, such as read, or ingest,read", parseRoles)
    .addHelpText("after", `\nRoles:${roles.join("")}`)
    .action(async (name, flags) => (await work()).create(name, flags));
  command
    .command("list")
    .description("List the tokens' names and roles")
    .option("--json", "print a line of JSON for each")
    .action(async (flags) => (await work()).list(flags));
  command
    .command("revoke")
    .description("End a token on every server, with its open streams")
    .argument("<name>")
    .action(async (name, flags) => (await work()).revoke(name, flags));
  for (const each of command.commands) {
    each.option("--database <url>", "the servers' PostgreSQL database (env: DRIFTWATCH_DATABASE)");
  }
}
