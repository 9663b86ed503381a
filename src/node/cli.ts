#!/usr/bin/env node
// A closed pipe, as in `driftwatch analyze … | head`, is the reader's choice and not a fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

const [command, ...args] = process.argv.slice(2);
const done = command === "task" && (await (await import("./task/quick.ts")).runQuickly(args));
if (!done) await import("./program.ts");

export {};
