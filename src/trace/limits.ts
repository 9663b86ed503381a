const MEGABYTE = 1024 * 1024;

/** One line or one JSON document. It must fit in a string, and V8's longest holds about 512 million characters. */
export const MAX_RECORD_BYTES = 256 * MEGABYTE;
/** What one compressed file may expand to. */
export const MAX_DECOMPRESSED_BYTES = 4096 * MEGABYTE;
/** Files in one zip. */
export const MAX_ZIP_MEMBERS = 200_000;
/** Levels of nesting in a tool's input. Far above real inputs, far below what overflows the stack when printed. */
export const MAX_NESTING = 200;
/** A file whose first lines prove no format is refused without reading the rest. */
export const MAX_LINES_TO_RECOGNISE = 5000;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MEGABYTE).toLocaleString("en")} MB`;
}

export function nestsTooDeeply(value: unknown, levels: number = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const child of Object.values(value)) if (nestsTooDeeply(child, levels - 1)) return true;
  return false;
}
