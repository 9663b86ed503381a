import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { except } from "hono/combine";
import { secureHeaders } from "hono/secure-headers";
import { SERVER_MARK } from "../../../live/protocol.ts";
import type { ServerEnv } from "../access.ts";

const OWN = ["'self'"];
const NONE = ["'none'"];

/** The built page. It holds no session, so it needs no token. */
export function pageRoutes(folder: string): Hono<ServerEnv> {
  const headers = secureHeaders({
    strictTransportSecurity: false,
    xFrameOptions: "DENY",
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: OWN,
      workerSrc: OWN,
      styleSrc: OWN,
      fontSrc: OWN,
      connectSrc: OWN,
      imgSrc: [...OWN, "data:", "blob:"],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
  });
  return new Hono<ServerEnv>()
    .on("GET", ["/", "/index.html"], headers, async (c) => {
      const page = await readFile(join(folder, "index.html"), "utf8");
      c.header("Cache-Control", "no-store");
      return c.html(page.replace("</head>", `<meta name="${SERVER_MARK}" /></head>`));
    })
    .get("*", except("/api/*", headers, serveStatic({ root: folder })));
}
