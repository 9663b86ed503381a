/** Trace text made safe to print: no control character reaches the terminal as a command. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}
