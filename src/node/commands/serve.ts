import type { Command } from "commander";
import { DEFAULT_PORT, LOOPBACK, parsePort } from "../server/address.ts";

interface Flags {
  port: number;
  host: string;
  open: boolean;
}

export function define(command: Command): void {
  command
    .description("Serve the dashboard and follow running agents (the default command)")
    .argument("[path...]", "files or folders to follow, or - for standard input (default: the usual agent folders)")
    .option("--port <number>", "port to listen on; 0 takes any free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "address to listen on; any but loopback lets other machines connect", LOOPBACK)
    .option("--no-open", "print the address without opening a browser")
    .action(serve);
}

async function serve(paths: string[], flags: Flags): Promise<void> {
  const { startServer } = await import("../server/server.ts");
  const url = await startServer({ paths, host: flags.host, port: flags.port });
  console.log(`Driftwatch is at ${url}`);
  if (!flags.open) return;
  const { default: open } = await import("open");
  const noBrowser = (): void => console.error("No browser could be started. Open the address above.");
  await open(url).then((browser) => browser.on("error", noBrowser), noBrowser);
}
