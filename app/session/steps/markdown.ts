/** A run of an agent's words, with the Markdown emphasis that it had. */
export interface Span {
  text: string;
  kind: "plain" | "strong" | "code";
}

/** A fenced block (kept as it is), `code`, **bold** that is no glob or power, or a heading. */
const MARKS = /^ *```[\s\S]*?(?:^ *```|$(?![\s\S]))|`([^`\n]+)`|(?<![^\s("])\*\*([^\s*/][^*\n]*)\*\*|^#{1,6} +(.+)/gm;
/** A longer text stays whole, since each span costs an element. */
const LONGEST_MARKED = 20_000;

/** Links, images and HTML stay text: a trace never makes the page fetch anything. */
export function spansOf(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: whole, 1: code, 2: bold, 3: heading, index } of text.length > LONGEST_MARKED
    ? []
    : text.matchAll(MARKS)) {
    const inner = code ?? bold ?? heading?.replaceAll("**", "");
    if (inner === undefined) continue;
    spans.push({ text: text.slice(end, index), kind: "plain" }, { text: inner, kind: code ? "code" : "strong" });
    end = index + whole.length;
  }
  return [...spans, { text: text.slice(end), kind: "plain" }];
}

/** For a row, whose text has been joined into one line and cut short. */
export function withoutMarks(line: string): string {
  return line.replace(/^# |(?<!\S)#{2,6} |`+|(?<![^\s("])\*\*(?=[^\s*/])|(?<=[^\s*/])\*\*(?![^\s:.,;)])/g, "");
}
