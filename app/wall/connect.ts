import { hasServer } from "../live/server.ts";

/** Called once as the page starts. A static host has no sessions to follow, so it loads none of that code. */
export function connect(): void {
  if (hasServer) void import("../live/served.ts").then(({ followServer }) => followServer());
}
