/**
 * A tool's input or result as JSON can hold it. It never throws, since watching a tool must not break it. Values that
 * differ must still differ afterwards, or the Monitor would take their calls for a loop.
 */
export function serialisable(value: unknown): unknown {
  for (const convert of [unchanged, withoutCyclesAndBigInts]) {
    try {
      return convert(value);
    } catch {
      // The next way is more tolerant.
    }
  }
  return "[a value that cannot be read]";
}

function unchanged(value: unknown): unknown {
  JSON.stringify(value);
  return value;
}

function withoutCyclesAndBigInts(value: unknown): unknown {
  const seen = new WeakSet<object>();
  const text = JSON.stringify(value, (_, part: unknown) => {
    if (typeof part === "bigint") return String(part);
    if (typeof part !== "object" || part === null) return part;
    if (seen.has(part)) return "[repeated]";
    seen.add(part);
    return part;
  });
  return JSON.parse(text);
}
