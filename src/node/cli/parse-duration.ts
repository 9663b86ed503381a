import { InvalidArgumentError } from "commander";
import { parseAge } from "../../live/search-query.ts";

/** A flag's age, in milliseconds. */
export function parseDuration(text: string): number {
  const age = parseAge(text);
  if (!age) throw new InvalidArgumentError("Give an age with its unit, such as 12h, 90d, 6w or 1y.");
  return age;
}
