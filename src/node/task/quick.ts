import { type Options, reply } from "./replies.ts";

/** The flags of the two commands that run at every step, as a script writes them. */
const PLAIN = new Map([
  ["decide", /^--(workspace .|phase (plan|verify)$)/s],
  ["observe", /^--(workspace .|node .|attempt \d{1,9}$|parallel .)/s],
]);

/**
 * Runs `task decide` or `task observe` without commander, whose loading costs half a Node start.
 * Returns false, having done nothing, for any other arguments, so that commander alone explains and refuses.
 */
export async function runQuickly([name = "", ...args]: readonly string[]): Promise<boolean> {
  const plain = PLAIN.get(name);
  if (!plain) return false;
  const options: Record<string, unknown> = {};
  for (let at = 0; at < args.length; at++) {
    const flag = args[at]!;
    const value = flag === "--json" || (args[++at] ?? "-");
    if (value !== true && (value.startsWith("-") || flag.includes(" ") || !plain.test(`${flag} ${value}`)))
      return false;
    options[flag.slice(2)] = flag === "--attempt" ? Number(value) : value;
  }
  if (options.node && options.parallel) return false;
  process.exitCode = await reply(name as "decide" | "observe", options as unknown as Options);
  return true;
}
