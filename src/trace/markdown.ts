/** Writes Markdown in which other people's text stays text. */

export function blocks(...texts: (string | false)[]): string {
  return texts.flatMap((text) => (text ? `${text}\n\n` : [])).join("");
}

/** More backticks than any run in the text, so that the text cannot close them. */
function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function fenced(text: string, language = "text"): string {
  const fence = fenceFor(text, 3);
  return text && `${fence}${language}\n${text}\n${fence}`;
}

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const pad = fence.length > 1 ? " " : "";
  return text && `${fence}${pad}${text.replaceAll("\n", " ")}${pad}${fence}`;
}

/** GitHub links addresses, `@names` and `#numbers` even when they are escaped, so such words are set as code. */
export function plain(text: string): string {
  return text
    .split(/\s/)
    .map((word) => (/:\/\/|www\.|@|#\d/i.test(word) ? code(word) : word.replace(/[\\`*_[\]<>&|~#$]/g, "\\$&")))
    .join(" ");
}

/** Our own sentences, where backticks mark the agent's commands. */
export function prose(text: string): string {
  // Spaces keep one span's closing backtick from running into the next one's opening.
  const parts = text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? code(part) : plain(part)));
  return parts.reduce((joined, part) =>
    joined.endsWith("`") && part.startsWith("`") ? `${joined} ${part}` : joined + part,
  );
}

/** The first row is the header. The cells must be escaped already. */
export function markdownTable([header = [], ...rows]: readonly string[][]): string {
  // A bar ends a cell even inside code, where `plain` leaves it bare.
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replace(/\\?\|/g, "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}
