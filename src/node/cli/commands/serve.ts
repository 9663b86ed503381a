import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_PORT, LOOPBACK, parseOrigin, parsePort } from "../../server/address.ts";
import { type JudgeFlags, judgeFrom, withJudgeFlags } from "../judge-flags.ts";
import { parseDuration } from "../parse-duration.ts";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../settings-flags.ts";

interface Flags extends SettingsFlags, JudgeFlags {
  database?: string;
  webhook?: string;
  retain?: number;
  maxCost?: number;
  maxTokens?: number;
  port: number;
  host: string;
  publicUrl?: string;
  open: boolean;
}

function parseWebhook(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return text;
  throw new InvalidArgumentError("Give an http:// or https:// address, without a user name or password.");
}

function parseDollars(text: string): number {
  const amount = /^\$?\d*\.?\d+$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (amount === 0) throw new InvalidArgumentError("Give US dollars above 0, such as 5 or 0.50.");
  return amount;
}

function parseTokens(text: string): number {
  // A point needs a unit after it, since 500.000 means half a million to some.
  const [, digits, unit = ""] = /^(\d{1,3}(?:,\d{3})+|\d+|\d*\.\d+(?!$))([kmb])?$/.exec(text.toLowerCase()) ?? [];
  const count = Number(digits?.replaceAll(",", "")) * 1000 ** ["", "k", "m", "b"].indexOf(unit);
  if (!(count >= 1)) throw new InvalidArgumentError("Give a number of tokens, such as 500000, 500k or 20M.");
  return count;
}

export function define(command: Command): void {
  command
    .summary("Serve the dashboard and follow agents (the default)")
    .description("Serve the dashboard and follow running agents (the default command)")
    .argument("[path...]", "files or folders to follow, or - for standard input (default: the usual agent folders)")
    .option("--port <number>", "port to listen on; 0 takes any free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "address to listen on; any but loopback lets other machines connect", LOOPBACK)
    .option("--database <url>", "keep everything in PostgreSQL, which many nodes can share (env: DRIFTWATCH_DATABASE)")
    .addOption(
      new Option("--public-url <url>", "the address of the HTTPS proxy in front; every caller then needs a token")
        .env("DRIFTWATCH_PUBLIC_URL")
        .argParser(parseOrigin),
    )
    .option("--no-open", "print the address without opening a browser")
    .option(
      "--retain <age>",
      "forget sessions that have been quiet for this long, such as 90d (default: never)",
      parseDuration,
    )
    .option("--max-cost <dollars>", "alert when a session costs more at API prices; guard hooks stop it", parseDollars)
    .option("--max-tokens <count>", "as --max-cost, for its tokens with cached ones, such as 20M", parseTokens)
    .addOption(
      new Option("--webhook <url>", "also post each alert there, as JSON with secrets masked")
        .env("DRIFTWATCH_WEBHOOK")
        .argParser(parseWebhook),
    );
  withSettingsFlags(withJudgeFlags(command)).action(serve);
}

async function serve(paths: string[], flags: Flags): Promise<void> {
  const { startServer } = await import("../../server/server.ts");
  const { ownerAccess } = await import("../../server/token.ts");
  const { databaseUrl } = await import("../../store/open.ts");
  const { host, port, publicUrl, webhook, retain } = flags;
  const { tokens, isGiven, shownAt } = await ownerAccess();
  const { origin, following } = await startServer({
    judge: await judgeFrom(flags),
    paths,
    database: flags.database,
    host,
    port,
    publicUrl,
    tokens,
    webhook,
    retain,
    limits: { maxCost: flags.maxCost, maxTokens: flags.maxTokens },
    settings: await settingsFrom(flags),
  });
  console.log(`Driftwatch is at ${shownAt(publicUrl ?? origin)}`);
  if (publicUrl) console.log(`It listens on ${origin}/`);
  console.log(`Following ${following}. Ctrl-C stops it.`);
  if (!isGiven && databaseUrl()) {
    console.error("driftwatch: that token works on this node only. Give every node the same DRIFTWATCH_TOKEN.");
  }
  if (!flags.open) return;
  const { default: open } = await import("open");
  const noBrowser = (): void => console.error("No browser could be started. Open the address above.");
  const url = `${publicUrl ?? origin}/?token=${encodeURIComponent(tokens.person)}`;
  await open(url).then((browser) => browser.on("error", noBrowser), noBrowser);
}
