import type { ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { matchedRoutes } from "hono/route";
import { type Caller, may, type Right } from "../../live/roles.ts";
import { isNamedToken, TOKENS_FRESH_MS } from "../store/tokens.ts";
import { isLoopback } from "./address.ts";
import type { ServerContext } from "./context.ts";
import { RateLimit } from "./limits.ts";
import { needsOf } from "./permissions.ts";

export type ServerEnv = { Bindings: HttpBindings; Variables: { caller: Caller } };

const REFUSALS_PER_SECOND = 10;

/** With no token: a program on the same laptop, and anyone else. */
const LOCAL: Caller = { name: undefined, roles: ["ingest"] };
const STRANGER: Caller = { name: undefined, roles: [] };

/**
 * Refuses other sites. A page can point a name of its own at 127.0.0.1 (DNS rebinding), so `Host` must name this
 * machine or its public address. Its port may be any, which lets `ssh -L` work.
 */
export function refuseOtherSites(context: Pick<ServerContext, "host" | "publicUrl">): MiddlewareHandler<ServerEnv> {
  const { host: listeningOn, publicUrl } = context;
  const ownNames = [listeningOn, hostname(), `${hostname()}.local`].map((name) => name.toLowerCase());
  const isOwn = (name: string): boolean =>
    isLoopback(name) || (!isLoopback(listeningOn) && (isIP(name) !== 0 || ownNames.includes(name)));
  const publicName = publicUrl && new URL(publicUrl).hostname;

  return (c, next) => {
    const { headers } = c.env.incoming;
    const host = headers.host?.toLowerCase() ?? "";
    const name = host.replace(/:\d+$/, "");
    const isDirect = isOwn(name.replace(/^\[(.*)\]$/, "$1"));
    if (!isDirect && name !== publicName) {
      const remedy = "Use the printed address or, behind a proxy, set --public-url and pass Host on.";
      throw new HTTPException(403, { message: `The Host header names another machine. ${remedy}` });
    }
    const { origin } = headers;
    if (origin !== undefined && origin !== publicUrl && !(isDirect && origin === `http://${host}`)) {
      const message = "Pages of other sites may not call Driftwatch. Behind a proxy, set --public-url.";
      throw new HTTPException(403, { message });
    }
    return next();
  };
}

function forbidden(name: string, need: Right): HTTPException {
  const whose = need === "owner" || need === "hook" ? "the owner's token" : `the role ${need}`;
  return new HTTPException(403, { message: `The token "${name}" may not do this. It needs ${whose}.` });
}

function unknownToken(offered: string): HTTPException {
  const message = isNamedToken(offered)
    ? "That token is not known here. It may have been revoked."
    : "This needs the token: open the address that `driftwatch` printed, or send `Authorization: Bearer TOKEN`.";
  return new HTTPException(401, { message });
}

/** Cuts off an answer that is still being sent, such as an event stream, once its token no longer stands. */
function endWhenRevoked(response: ServerResponse, holder: () => Promise<Caller | undefined>): void {
  const end = (): unknown => response.destroy();
  const timer = setInterval(() => holder().then((caller) => caller ?? end(), end), TOKENS_FRESH_MS).unref();
  response.once("close", () => clearInterval(timer));
}

/** Notes who is calling, and lets the request through only if `permissions.ts` allows it. */
export function authorise(context: Pick<ServerContext, "keyring" | "shared">): MiddlewareHandler<ServerEnv> {
  const { keyring, shared } = context;
  const refusals = new RateLimit(REFUSALS_PER_SECOND, "requests without the token");

  return async (c, next) => {
    const needs = needsOf(c.req.method, c.req.path, matchedRoutes(c)).filter((need) => need !== "nothing");
    if (needs.length === 0) return next();
    const { headers, socket } = c.env.incoming;
    const offered = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    const isNamed = isNamedToken(offered);
    // Behind a proxy on this machine, everyone connects from loopback.
    const isProxied = (headers["x-forwarded-for"] ?? headers.forwarded) !== undefined;
    const isLocal = !shared && !isNamed && !isProxied && isLoopback(socket.remoteAddress ?? "");
    const caller = (await keyring.holderOf(offered)) ?? (isLocal ? LOCAL : STRANGER);
    const lacking = needs.find((need) => !may(caller, need));
    if (lacking && caller.name !== undefined) throw forbidden(caller.name, lacking);
    if (lacking) {
      refusals.take();
      throw unknownToken(offered);
    }
    if (isNamed && c.req.method === "GET" && !socket.destroyed) {
      endWhenRevoked(c.env.outgoing, () => keyring.holderOf(offered));
    }
    c.set("caller", caller);
    return next();
  };
}
