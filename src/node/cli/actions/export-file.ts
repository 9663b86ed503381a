import { open, rm } from "node:fs/promises";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Session, SessionIncident } from "../../../session/session.ts";
import { type ExportFormat, exportSession } from "../../../share/export.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { errorCode } from "../../store/files.ts";
import { chooseSession } from "../sessions.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { printable } from "../terminal.ts";

export interface ExportFlags extends SettingsFlags {
  output?: string;
  format?: ExportFormat;
  session?: string;
  incident?: string;
  mask: boolean;
}

const EXTENSIONS: Record<string, ExportFormat> = {
  ".html": "html",
  ".htm": "html",
  ".md": "md",
  ".markdown": "md",
  ".jsonl": "jsonl",
};

export async function exportFile(paths: string[], flags: ExportFlags): Promise<void> {
  const { mask } = flags;
  const output = flags.output === "-" ? undefined : flags.output;
  const format = flags.format ?? (output === undefined ? "md" : EXTENSIONS[extname(output).toLowerCase()]);
  if (!format) throw new InputError(`${output}: end the name in .html, .md or .jsonl, or give --format.`);
  const session = await chooseSession(paths, await settingsFrom(flags), { wanted: flags.session });
  const { pieces, masked } = await exportSession(session, { format, mask, incident: chooseIncident(session, flags) });
  if (output === undefined) await pipeline(pieces, process.stdout, { end: false });
  else await writeNew(output, pieces);

  const kinds = [...masked].map(([kind, count]) => `${kind} (${count})`).join(", ");
  const outcome = !mask
    ? "Nothing is masked."
    : `${kinds ? `Masked: ${kinds}` : "Found nothing to mask"}. Read it before you share it.`;
  for (const warning of session.warnings) console.error(printable(`Warning: ${warning}`));
  console.error(printable(output === undefined ? outcome : `Wrote ${output}. ${outcome}`));
}

function chooseIncident({ incidents }: Session, { incident: number }: ExportFlags): SessionIncident | undefined {
  if (number === undefined) return undefined;
  const incident = incidents[Number(number) - 1];
  if (incident) return incident;
  throw new InputError(
    `There is no incident ${number}: the session has ${plural(incidents.length, "incident")}, counted from 1.`,
  );
}

/** Never replaces a file, since one slip would put a masked copy in place of the trace itself. */
async function writeNew(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const file = await open(path, "wx").catch((error: unknown) => {
    const code = errorCode(error);
    if (code === "EEXIST") throw new InputError(`${path} already exists. Remove it, or choose another name.`);
    throw new InputError(
      `${path} cannot be created (${code}). Check that its folder exists and that you may write there.`,
    );
  });
  try {
    await pipeline(pieces, file.createWriteStream());
  } catch (error) {
    await rm(path);
    throw error;
  }
}
