import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { errorCode } from "../storage.ts";
import { originOf } from "./address.ts";
import { createApp } from "./app.ts";
import { lastingTokens } from "./token.ts";

export interface ServerOptions {
  paths: string[];
  host: string;
  port: number;
}

/** Starts the server, and gives the address of its page, token included. */
export async function startServer({ host, port }: ServerOptions): Promise<string> {
  const tokens = await lastingTokens();
  const pageFolder = join(createRequire(import.meta.url).resolve("driftwatch"), "../../page");
  const app = createApp({ pageFolder, host, tokens });
  const server = createServer(getRequestListener(app.fetch));
  await listen(server, host, port);
  return `${originOf(host, (server.address() as AddressInfo).port)}/?token=${tokens.person}`;
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new InputError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use. If Driftwatch is running there, open ${originOf(host, port)}; if not, choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check --host and --port.`,
    );
  }
}
