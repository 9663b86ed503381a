import { MASKS } from "../masking/finding.ts";
import { ACTIONS } from "../policy/pomdp.ts";
import { series } from "../session/queries/series.ts";
import type { Status } from "../trace/events.ts";
import type { Excerpt } from "./excerpt.ts";
import { STYLE } from "./html-style.ts";
import { CHANGE_SIGNS, type Item, itemsOf, type StepItem } from "./items.ts";
import { overviewOf } from "./overview.ts";

/** Markup that is already safe. Anything else that enters a template is escaped. */
class Markup {
  readonly source: string;
  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | false | undefined | Content[];

function spell(content: Content): string {
  if (Array.isArray(content)) return content.map(spell).join("");
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + spell(contents[at])).join(""));
}

const wrapping = (
  text: string,
  pattern: RegExp,
  wrap: (part: string) => Content,
  rest: (part: string) => Content,
): Content => text.split(pattern).map((part, at) => (at % 2 === 1 ? wrap(part) : rest(part)));
const marked = (text: string): Content => wrapping(text, MASKS, (mask) => html`<mark>${mask}</mark>`, String);
const prose = (text: string): Content =>
  wrapping(text, /`([^`]+)`/, (part) => html`<code>${marked(part)}</code>`, marked);

/** Even if escaping had a hole, nothing could run or be fetched. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** An excerpt as one HTML file with no script. The first piece is the head; each later one is whole elements. */
export async function* htmlFile(excerpt: Excerpt): AsyncGenerator<string> {
  const { title, verdict, tone, facts, incidents, remarks } = overviewOf(excerpt);
  yield spell(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title} · Driftwatch</title>
<style>${new Markup(STYLE)}</style></head>\n`);
  yield spell(html`<main><header><p class="brand">Driftwatch</p><h1>${marked(title)}</h1>
<dl>${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl></header>
<section class="card verdict" data-tone="${tone}" aria-label="Verdict"><h2>${prose(verdict)}</h2>${ribbon(excerpt)}</section>
${incidents.length > 0 && html`<h2>Incidents</h2>`}
${incidents.map(
  ({ name, tone, extent, finding, tried, advice, evidence }) => html`<section class="card incident" data-tone="${tone}">
<h3>${name} <small>${extent}</small></h3><p>${prose(finding)}</p>${tried.map((attempt, at) => html`<p>Try ${at + 1}: ${attempt}</p>`)}<p><b>Advice:</b> ${prose(advice)}</p>
<p class="evidence">${evidence.length > 0 && "Evidence"} ${evidence.map((step) => html` <a href="#step-${step}">${step}</a>`)}</p></section>\n`,
)}<h2>Steps</h2><div class="card steps">\n`);
  for await (const item of itemsOf(excerpt)) yield `${spell(row(item))}\n`;
  yield spell(html`</div><footer>${remarks.map((remark) => html`<p>${remark}</p>`)}</footer></main></html>\n`);
}

const BARS = 200;
const ACTION_TONES = ["good", "info", "warn", "bad"];

function ribbon({ session, incident, range: [first, last] }: Excerpt): Content {
  const buckets = series(session, { from: first, to: last, buckets: BARS, agent: incident?.agent });
  if (buckets.length === 0) return false;
  const steps = last - first + 1;
  const bars = buckets.map(({ from, to, belief, action }) => {
    const gap = Math.min(steps / 450, 0.3 * (to - from + 1));
    const top = Math.round(88 * belief[0]);
    return html`<rect data-tone="${ACTION_TONES[ACTIONS.indexOf(action)]}" x="${(from - first + gap / 2).toFixed(2)}" y="${top}" width="${(to - from + 1 - gap).toFixed(2)}" height="${100 - top}"><title>Step ${from}${to > from && `–${to}`}: ${Math.round(100 * belief[0])}% healthy, ${action}</title></rect>`;
  });
  return html`<figure><svg viewBox="0 0 ${steps} 100" preserveAspectRatio="none" role="img" aria-label="Health by step">${bars}</svg>
<figcaption><span>Steps ${first}–${last}. The taller a bar, the less likely that the agent was healthy.</span>
${ACTIONS.map((action, at) => html`<i data-tone="${ACTION_TONES[at]}">${action}</i>`)}</figcaption></figure>`;
}

const STATUS_TONES: Record<Status, string> = {
  ok: "neutral",
  failed: "bad",
  refused: "info",
  pending: "neutral",
  unknown: "neutral",
};

function row(item: Item): Content {
  if (item.type === "step") return step(item);
  if (item.type === "gap") return html`<p class="note">${item.text}</p>`;
  return html`<div class="note"><b>${item.heading}</b><p>${marked(item.text)}</p></div>`;
}

function step(item: StepItem): Content {
  const { number, name, label, status, agent, seconds, said, input, changes, output, error, evidence } = item;
  const lines = changes.map(
    ({ kind, text }) => html`<span class="${kind}">${CHANGE_SIGNS[kind]} ${marked(text)}</span>`,
  );
  return html`<details id="step-${number}"${evidence && html` data-tone="${evidence}"`}><summary><span class="number">${number}</span><b>${name}</b><code>${marked(label)}</code>
<small>${[agent, evidence && "evidence", seconds].filter(Boolean).join(" · ")}</small><span class="status" data-tone="${STATUS_TONES[status]}">${status}</span>
${error && html`<code class="error" data-tone="bad">${marked(error)}</code>`}</summary>
<div>${said && html`<p>${marked(said)}</p>`}${input && html`<pre>${marked(input)}</pre>`}${lines.length > 0 && html`<pre>${lines}</pre>`}
${output ? html`<pre>${marked(output)}</pre>` : html`<small>No output.</small>`}</div></details>`;
}
