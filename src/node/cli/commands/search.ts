import type { Command } from "commander";
import { parseCount } from "../flag-values.ts";

const LANGUAGE = `
All the words must be in one prompt, reply or step. "Quoted words" must stand
together, and word* matches any word that starts so. These filters narrow it:
  project:NAME  agent:claude  session:ID  outcome:failed  file:auth.ts  failed:
  since:7d  since:2026-03-14  before:2026-04  until:yesterday  on:today

Examples:
  driftwatch search "pip install"
  driftwatch search 'failed: "command not found" project:shop since:30d'`;

export function define(command: Command): void {
  command
    .description("Find prompts, replies, commands, paths and error lines in all sessions")
    .argument("<query>", "words and filters, in quotes")
    .argument("[path...]", "files or folders (default: the usual agent folders, and what was pushed)")
    .option("--json", "one JSON line for each hit")
    .option("--limit <sessions>", "how many sessions to show (default: 20, or all with --json)", parseCount)
    .addHelpText("after", LANGUAGE)
    .action(async (query, paths, flags) => (await import("../actions/search.ts")).search(query, paths, flags));
}
