/** A view's own choices, such as a filter. They are in the address, so Back, a reload and a link return to them. */
import { hrefOf, setQuery, usePlace } from "./place.ts";

/** New values by name. An empty one removes its field. */
export type FieldChanges = Record<string, string | number | string[] | undefined>;

export const useFields = (): URLSearchParams => new URLSearchParams(usePlace(({ query }) => query));

export function useField(name: string): string | undefined {
  return usePlace(({ query }) => new URLSearchParams(query).get(name) ?? undefined);
}

/** Several fields as one string, which changes only when one of them does. */
export function useQueryOf(names: readonly string[]): string {
  return usePlace(({ query }) =>
    String(new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => names.includes(name)))),
  );
}

export function queryWith(changes: FieldChanges): string {
  const fields = new URLSearchParams(usePlace.getState().query);
  for (const [name, values] of Object.entries(changes)) {
    fields.delete(name);
    for (const value of [values].flat()) if (value) fields.append(name, String(value));
  }
  return String(fields);
}

export const setFields = (changes: FieldChanges): void => setQuery(queryWith(changes));

export const hrefWith = (changes: FieldChanges): string =>
  hrefOf({ ...usePlace.getState(), query: queryWith(changes) });
