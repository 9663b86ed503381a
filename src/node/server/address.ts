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
