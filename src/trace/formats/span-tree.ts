/** Reads from the tree of one trace which spans are real work, and whose work each is. */
import type { Span } from "./span.ts";

export interface Node {
  span: Span;
  /** The nearest tool or agent above. */
  holder: Node | undefined;
  /** The nearest model call above. */
  caller: Node | undefined;
  holdsTools: boolean;
  holdsModels: boolean;
  /** The tool or agent span under which a sub-agent did this. Absent for the main agent. */
  owner: Node | undefined;
  /** This only restates a span beside or below it. */
  repeats: boolean;
}

/** The trace's spans in order of their start. */
export function arrange(spans: ReadonlyMap<string, Span>): Node[] {
  const nodes = topDown(spans);
  for (const node of nodes) {
    const { span, holder, caller } = node;
    if (span.kind === "model" && caller && caller.holder === holder) caller.repeats = true;
    if (!holder) continue;
    if (span.kind === "model") holder.holdsModels = true;
    if (span.kind === "tool") {
      node.repeats = holder.span.kind === "tool" && holder.span.name === span.name;
      holder.holdsTools ||= !node.repeats;
    }
    if (span.judgesParent && span.status !== "ok" && holder.span.kind === "tool") {
      holder.span = { ...holder.span, status: span.status, output: span.output || holder.span.output };
    }
  }
  for (const node of nodes) node.owner = node.holder && (startsAgent(node.holder) ? node.holder : node.holder.owner);
  nodes.sort((one, other) => (one.span.start ?? 0) - (other.span.start ?? 0));
  markTwins(nodes);
  return nodes;
}

/** Frameworks wrap their one agent in further agent spans. It is a sub-agent only if the agent above makes calls too. */
function startsAgent({ span, holder, holdsTools, repeats }: Node): boolean {
  if (span.kind === "tool") return !repeats;
  return holdsTools && holder?.span.kind === "agent" && (holder.holdsTools || holder.holdsModels);
}

/** Parents before their children. A span whose parent is missing, or is its own descendant, counts as a root. */
function topDown(spans: ReadonlyMap<string, Span>): Node[] {
  const nodes = new Map<string | undefined, Node>();
  const seen = new Set<Span>();
  for (const start of spans.values()) {
    const line: Span[] = [];
    for (let span: Span | undefined = start; span && !seen.has(span); span = spans.get(span.parent ?? "")) {
      seen.add(span);
      line.push(span);
    }
    for (const span of line.reverse()) {
      const parent = nodes.get(span.parent);
      const kind = parent?.span.kind;
      nodes.set(span.id, {
        span,
        holder: kind === "tool" || kind === "agent" ? parent : parent?.holder,
        caller: kind === "model" ? parent : parent?.caller,
        holdsTools: false,
        holdsModels: false,
        owner: undefined,
        repeats: false,
      });
    }
  }
  return [...nodes.values()];
}

/** Two instrumentations can each record one request: the same reply, one within the other, under different parents. */
function markTwins(nodes: readonly Node[]): void {
  let outer: Node | undefined;
  for (const node of nodes) {
    if (node.span.kind !== "model" || node.repeats) continue;
    if (outer && areTwins(outer.span, node.span))
      (outer.span.usage?.prompt === undefined ? outer : node).repeats = true;
    if (!node.repeats) outer = node;
  }
}

function areTwins(outer: Span, inner: Span): boolean {
  if (outer.parent === inner.parent || (outer.end ?? 0) < (inner.end ?? Infinity)) return false;
  const said = gist(outer);
  return said !== "" && said === gist(inner);
}

function gist({ reply }: Span): string {
  return reply ? reply.text + reply.calls.map((call) => call.name).join() : "";
}
