#!/usr/bin/env node
import { createRequire } from "node:module";

// A closed pipe, as in `driftwatch analyze … | head`, is the reader's choice and not a fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

const quick = (): typeof import("./task/quick.ts") => createRequire(import.meta.url)("../task/quick.cjs");
const [command, ...args] = process.argv.slice(2);
const done = command === "task" && (await quick().runQuickly(args));
if (!done) await import("./cli/program.ts");
