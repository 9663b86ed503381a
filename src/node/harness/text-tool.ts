import type { Tool } from "../../harness/agent.ts";
import type { Json } from "../../trace/json.ts";

/** A tool whose arguments are all strings. Names that end in `?` are optional. */
export function textTool(
  name: string,
  description: string,
  fields: readonly string[],
  run: (input: Record<string, string>, signal: AbortSignal | undefined) => unknown,
): Tool {
  const required = fields.filter((field) => !field.endsWith("?"));
  const properties = Object.fromEntries(fields.map((field) => [field.replace("?", ""), { type: "string" }]));
  return {
    name,
    description,
    parameters: { type: "object", properties, required },
    run(input: Json, signal) {
      const missing = required.find((field) => typeof input[field] !== "string");
      if (missing) throw new Error(`"${missing}" must be a string`);
      const given = Object.entries(input).filter(([, value]) => value !== null);
      return run(Object.fromEntries(given.map(([field, value]) => [field, String(value)])), signal);
    },
  };
}
