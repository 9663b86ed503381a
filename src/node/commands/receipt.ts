import type { Command } from "commander";
import type { Session } from "../../monitor/session.ts";
import type { Settings } from "../../monitor/settings.ts";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { EXIT } from "../exit.ts";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../settings-flags.ts";
import { readInput } from "../sources.ts";
import { counted, printable } from "../terminal.ts";

const IDS_LISTED = 5;

export function define(command: Command): void {
  command.description("Record every decision on a session in a hash chain, or check such a receipt");
  withSettingsFlags(
    command
      .command("export")
      .description("Print a session's receipt. It holds digests of the trace, and none of its text")
      .argument("<path...>", "the trace, with its sub-agents' files or folder")
      .option("--session <id>", "which session, if there are several"),
  ).action(exportReceipt);
  command
    .command("check")
    .description("Replay a trace under the receipt's settings. Exits 1 and names the first step that differs")
    .argument("<receipt>", "a file written by `receipt export` or by the Posture panel")
    .argument("<path...>", "the trace, with its sub-agents' files or folder")
    .action(check);
}

/** The session with this id or, unless the id is `required`, the only one there is: a file may have been renamed. */
async function findSession(paths: string[], settings: Settings, id?: string, required = false): Promise<Session> {
  const { readSessions } = await import("../sessions.ts");
  const ids: string[] = [];
  let last: Session | undefined;
  for await (last of readSessions(paths, { settings, keep: "text" })) {
    if (last.id === id) return last;
    ids.push(last.id);
  }
  if (!last) throw new InputError(`There is no session in ${paths.join(", ")}.`);
  if (ids.length === 1 && !required) return last;
  const found = `${counted(ids.length, "session")} (${ids.slice(0, IDS_LISTED).join(", ")}${ids.length > IDS_LISTED ? ", …" : ""})`;
  throw new InputError(
    printable(`Found ${found}. ${id === undefined ? "Choose one with --session." : `None is ${id}.`}`),
  );
}

async function exportReceipt(paths: string[], flags: SettingsFlags & { session?: string }): Promise<void> {
  const { makeReceipt, receiptText } = await import("../../monitor/receipts.ts");
  const settings = await settingsFrom(flags);
  const session = await findSession(paths, settings, flags.session, flags.session !== undefined);
  process.stdout.write(receiptText(await makeReceipt(session, settings)));
}

async function check(file: string, paths: string[]): Promise<void> {
  const { brokenLink, checkReceipt, parseReceipt } = await import("../../monitor/receipts.ts");
  const receipt = parseReceipt(readInput(file), file);
  let difference = brokenLink(receipt);
  if (!difference) {
    await checkSettings(receipt.settings, file);
    difference = await checkReceipt(receipt, await findSession(paths, receipt.settings, receipt.session));
  }
  const { links } = receipt;
  const matches = `The receipt matches: ${counted(links.length - 1, "step")}, last hash ${links.at(-1)?.hash}.`;
  console.log(printable(difference?.message ?? matches));
  if (difference) process.exitCode = EXIT.checkFailed;
}

/** A receipt can come from anyone, so what it carries is checked as if it were given in files. */
async function checkSettings(settings: Settings, file: string): Promise<void> {
  const { model, rules } = settings;
  try {
    if (model) (await import("../../health/parse-model.ts")).parseModel(JSON.stringify(model), "its model");
    if (rules) (await import("../../gates/parse-rules.ts")).parseRules(JSON.stringify(rules), "its rules");
    (await import("../../monitor/settings.ts")).policyOf(settings);
  } catch (error) {
    throw new InputError(`${file} has settings that cannot be used: ${messageOf(error)}`);
  }
}
