/** How the Runs view is set. All of it is in the address, so Back, a reload and a link return to it. */
import { hrefOf, setQuery, usePlace } from "../stores/place.ts";
import type { FacetName } from "./facets.ts";

export type FieldName =
  | FacetName
  | ("tab" | "origin" | "rates" | "ignore")
  | ("find" | "group" | "open" | "sort")
  | ("by" | "first" | "second" | "tasks" | "pair");

export type Fields = Partial<Record<FieldName, string | undefined>>;

const fieldsIn = (query: string | undefined): URLSearchParams => new URLSearchParams(query);

export function useField(name: FieldName): string | undefined {
  return usePlace(({ query }) => fieldsIn(query).get(name) ?? undefined);
}

/** Several fields as one string, which changes only when one of them does. */
export function useFields(names: readonly FieldName[]): string {
  return usePlace(({ query }) =>
    String(new URLSearchParams([...fieldsIn(query)].filter(([name]) => names.includes(name as FieldName)))),
  );
}

export function queryWith(change: Fields): string {
  const fields = fieldsIn(usePlace.getState().query);
  for (const [name, value] of Object.entries(change)) {
    if (value) fields.set(name, value);
    else fields.delete(name);
  }
  return String(fields);
}

export const setFields = (change: Fields): void => setQuery(queryWith(change));

export const hrefWith = (change: Fields): string => hrefOf({ ...usePlace.getState(), query: queryWith(change) });

export const sessionHref = (session: string, step?: number): string => hrefOf({ view: "session", session, step });
