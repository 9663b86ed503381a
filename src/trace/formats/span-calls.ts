import { isObject } from "../json.ts";
import type { Span } from "./span.ts";

/** Something that a model's span says of a call. */
interface Mention {
  time: number;
  value: unknown;
  span: string;
}

/** A span, with what model spans say of it if it is a tool's. */
export interface LinkedSpan {
  span: Span;
  asked?: Mention | undefined;
  answered?: Mention | undefined;
}

/** Some providers use one call id again and again. Only this many of its latest uses are matched with each other. */
const USES_KEPT = 8;

/**
 * Matches tool spans with the reply that asked for them and the request that carried their result, in whatever order
 * the three arrive. Those fill in for a tool span that recorded no content, and say which calls were sent together.
 */
export class CallLinks<Linked extends LinkedSpan> {
  readonly #uses = new Map<string, Uses<Linked>>();

  /** Takes a span, and tells `changed` of each tool span that now reads differently. */
  add(linked: Linked, changed: (tool: Linked) => void): void {
    const { span } = linked;
    if (span.kind !== "tool" && !span.reply && !span.request) return;
    const mention = (value: unknown): Mention => ({ time: span.start ?? 0, value, span: span.id });
    if (span.kind === "tool") this.#link(span.callId ?? span.id, changed, ({ tools }) => keep(tools, linked));
    for (const { id, input } of span.reply?.calls ?? [])
      this.#link(id, changed, ({ asks }) => keep(asks, mention(input)));
    for (const [id, output] of span.request?.answers ?? []) {
      this.#link(id, changed, ({ answers }) => keep(answers, mention(output)));
    }
  }

  #link(id: string, changed: (tool: Linked) => void, note: (uses: Uses<Linked>) => void): void {
    const uses = this.#uses.get(id) ?? { tools: [], asks: [], answers: [] };
    this.#uses.set(id, uses);
    note(uses);
    for (const tool of uses.tools) {
      const start = tool.span.start ?? 0;
      const asked = nearest(tool.asked, uses.asks, (time) => start - time);
      const answered = tool.span.output ? undefined : nearest(tool.answered, uses.answers, (time) => time - start);
      if (asked === tool.asked && answered === tool.answered) continue;
      Object.assign(tool, { asked, answered });
      changed(tool);
    }
  }
}

interface Uses<Linked> {
  tools: Linked[];
  asks: Mention[];
  answers: Mention[];
}

function keep<Item>(items: Item[], item: Item): void {
  if (items.push(item) > USES_KEPT) items.shift();
}

/** The mention at the least distance that is not negative. */
function nearest(
  known: Mention | undefined,
  mentions: readonly Mention[],
  distanceOf: (time: number) => number,
): Mention | undefined {
  let best = known;
  for (const mention of mentions) {
    const distance = distanceOf(mention.time);
    if (distance >= 0 && (!best || distance < distanceOf(best.time))) best = mention;
  }
  return best;
}

export function filledIn({ span, asked, answered }: LinkedSpan): Span {
  if (!asked && !answered) return span;
  // Python frameworks print a tool's arguments in their own syntax; the model's request has them as JSON.
  const input = isObject(span.input) ? span.input : (asked?.value ?? span.input);
  return { ...span, input, output: span.output || String(answered?.value ?? ""), batch: asked?.span };
}
