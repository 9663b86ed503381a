import { InputError } from "../../trace/input-error.ts";
import { isLoopback } from "../server/address.ts";
import { requireText } from "../store/files.ts";

/** The token to show a server, once it is clear that it and the sessions may travel there. */
export function tokenFor(
  origin: string,
  { tokenFile, allowHttp }: { tokenFile?: string; allowHttp?: boolean },
): string | undefined {
  const { protocol, hostname } = new URL(origin);
  if (protocol === "http:" && !isLoopback(hostname) && !allowHttp) {
    const remedy = "Use https://, or --allow-http on a network that you trust";
    throw new InputError(`The token and the sessions would reach ${hostname} unencrypted. ${remedy}.`);
  }
  const token = (tokenFile === undefined ? process.env.DRIFTWATCH_TOKEN : requireText(tokenFile))?.trim();
  if (token && !/^[!-~]+$/.test(token))
    throw new InputError(`${tokenFile ?? "DRIFTWATCH_TOKEN"} must hold one token and nothing else.`);
  return token || undefined;
}
