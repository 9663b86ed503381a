import { serve } from "../../support/server.ts";
import { test as base } from "./index.ts";

/** `start` runs a server that is stopped when the test ends. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  start: async ({}, use) => {
    const servers = [];
    await use(async (...args) => {
      servers.push(await serve(...args));
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
});
