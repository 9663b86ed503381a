import { blocks, code, fenced, plain, prose } from "../trace/markdown.ts";
import type { Excerpt } from "./excerpt.ts";
import { CHANGE_SIGNS, type Item, itemsOf } from "./items.ts";
import { overviewOf } from "./overview.ts";

/** An excerpt as Markdown. Trace text is fenced, or escaped so that it forms no markup, link or mention. */
export async function* markdown(excerpt: Excerpt): AsyncGenerator<string> {
  const { title, verdict, facts, incidents, remarks } = overviewOf(excerpt);
  yield blocks(
    `# ${plain(title)}`,
    `**${prose(verdict)}**`,
    facts.map(([name, value]) => `${name}: ${plain(value)}`).join(" · "),
    incidents.length > 0 && "## Incidents",
    ...incidents.flatMap(({ name, extent, finding, tried, advice, evidence }) => [
      `### ${name}`,
      evidence.length === 0
        ? `${extent}.`
        : `${extent}. Evidence: step${evidence.length === 1 ? "" : "s"} ${evidence.join(", ")}.`,
      `Finding: ${prose(finding)}`,
      ...tried.map((attempt, at) => `Try ${at + 1}: ${plain(attempt)}`),
      `Advice: ${prose(advice)}`,
    ]),
    "## Steps",
  );
  for await (const item of itemsOf(excerpt)) yield spell(item);
  yield blocks("---", ...remarks.map((remark) => `_${plain(remark)}_`));
}

function spell(item: Item): string {
  if (item.type === "gap") return blocks(`_${item.text}_`);
  if (item.type === "note") return blocks(`**${item.heading}**`, fenced(item.text));
  const { number, name, label, status, agent, seconds, said, input, changes, output, evidence } = item;
  return blocks(
    `### ${number}. ${plain(name)} ${code(label)}`.trimEnd(),
    [status === "failed" ? "**failed**" : status, seconds, agent, evidence && "evidence"].filter(Boolean).join(" · "),
    said && `Said:\n\n${fenced(said)}`,
    input !== label && fenced(input),
    fenced(changes.map(({ kind, text }) => CHANGE_SIGNS[kind] + text).join("\n"), "diff"),
    output && `Output:\n\n${fenced(output)}`,
  );
}
