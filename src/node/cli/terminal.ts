import { once } from "node:events";

/** Trace text made safe to print: no control character reaches the terminal as a command. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

/** Says on standard error what is wrong. The message may quote a trace or a file's name. */
export function warn(message: string): void {
  console.error(`driftwatch: ${printable(message)}`);
}

/** Rows of cells as lines, in aligned columns. */
export function columns(rows: readonly (readonly string[])[], indent = "  "): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]!.length))) ?? [];
  return rows.map((row) => (indent + row.map((cell, column) => cell.padEnd(widths[column]!)).join("  ")).trimEnd());
}

/** Waits for a slow reader, so that a long output is not held in memory. */
export async function printLine(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** Blocks of lines with a blank line between them. Empty blocks are left out. */
export function paragraphs(...blocks: (readonly string[] | false)[]): string {
  return blocks.flatMap((lines) => (lines && lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
