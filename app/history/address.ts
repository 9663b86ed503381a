/** History keeps all its choices in the address, so that Back and a link both return to them. */
import { hrefOf, usePlace } from "../stores/place.ts";

/** Which sessions the list shows: those with all these tags, or those in which a problem was found. */
export interface Behind {
  with?: string[];
  /** A problem's mark, or `fixable` or `all`. */
  problem?: string;
}

const LIST_FIELDS = ["tab", "with", "problem", "from"];

export const useFields = (): URLSearchParams => new URLSearchParams(usePlace(({ query }) => query));

/** The fields with some set, or removed if empty. Any change but a turn of the page starts the list afresh. */
export function changed(
  fields: URLSearchParams,
  changes: Record<string, string | number | string[] | undefined>,
): string {
  const next = new URLSearchParams(fields);
  for (const [name, value] of Object.entries({ from: undefined, ...changes })) {
    next.delete(name);
    for (const one of [value].flat()) if (one) next.append(name, String(one));
  }
  return String(next);
}

/** The overview or, with `behind`, the list, for the same project and period. */
export function queryFor(fields: URLSearchParams, behind?: Behind): string {
  const cleared = Object.fromEntries(LIST_FIELDS.map((name) => [name, undefined]));
  return changed(fields, { ...cleared, ...(behind && { tab: "sessions", ...behind }) });
}

export const linkTo = (query: string): string => hrefOf({ ...usePlace.getState(), view: "history", query });
