import { InvalidArgumentError } from "commander";

/** Fixed, because installed hooks and exporters name it. */
export const DEFAULT_PORT = 7417;
export const LOOPBACK = "127.0.0.1";

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

/** Where a program on this machine reaches a server that listens on `host`. */
export function originOf(host: string, port: number): string {
  const name = host === "0.0.0.0" || host === "::" ? LOOPBACK : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

export function isLoopback(address: string): boolean {
  return /^(localhost|::1|\[::1\]|(::ffff:)?127(\.\d{1,3}){3})$/.test(address);
}

/** A server's address as others reach it. It has no path, since every page of an origin can read the page's token. */
export function parseOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Give http:// or https:// and a host, with no path: https://driftwatch.example.com");
}
