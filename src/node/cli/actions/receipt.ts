import { parseModel } from "../../../health/parse-model.ts";
import { policyOf, type Settings } from "../../../monitor/settings.ts";
import { parseRules } from "../../../rules/parse-rules.ts";
import { brokenLink, checkReceipt, makeReceipt, parseReceipt, receiptText } from "../../../session/receipts.ts";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { requireText } from "../../store/files.ts";
import { EXIT } from "../exit.ts";
import { chooseSession } from "../sessions.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { printable } from "../terminal.ts";

export async function exportReceipt(paths: string[], flags: SettingsFlags & { session?: string }): Promise<void> {
  const settings = await settingsFrom(flags);
  const session = await chooseSession(paths, settings, { wanted: flags.session });
  process.stdout.write(receiptText(await makeReceipt(session, settings)));
}

/** A receipt can come from anyone, so what it carries is checked as if it were given in files. */
function checkSettings(settings: Settings, file: string): void {
  try {
    if (settings.model) parseModel(JSON.stringify(settings.model), "its model");
    if (settings.rules) parseRules(JSON.stringify(settings.rules), "its rules");
    policyOf(settings);
  } catch (error) {
    throw new InputError(`${file} has settings that cannot be used: ${messageOf(error)}`);
  }
}

export async function checkReceiptFile(file: string, paths: string[]): Promise<void> {
  const receipt = parseReceipt(requireText(file), file);
  let difference = brokenLink(receipt);
  if (!difference) {
    const settings = receipt.version === 1 ? {} : receipt.settings;
    checkSettings(settings, file);
    // A session is named after its file by default, and the file may have been renamed.
    difference = await checkReceipt(receipt, await chooseSession(paths, settings, { likely: receipt.session }));
  }
  if (difference) {
    process.exitCode = EXIT.checkFailed;
    return console.log(printable(difference.message));
  }
  const { links } = receipt;
  console.log(printable(`The receipt matches: ${plural(links.length - 1, "step")}, last hash ${links.at(-1)?.hash}.`));
  if (receipt.version === 1) {
    console.log(
      "That proves its chain and its trace. Its decisions were made by an earlier Driftwatch, and were not replayed.",
    );
  }
}
