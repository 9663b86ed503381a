import { create } from "zustand";

const VIEWS = ["home", "session", "wall", "history", "search", "runs", "review", "lab"] as const;
export type ViewName = (typeof VIEWS)[number];

/** Where the user is. It lives in the URL's hash, so reloads, links and the back button all work. */
export interface Place {
  view: ViewName;
  /** Key of the open session. It stays while other views are shown. */
  session: string | undefined;
  /** The cursor that links every panel. Without one, the page shows the last step and follows new ones. */
  step: number | undefined;
  /** The view's own fields, such as a filter, as a query string. They are dropped on leaving it. */
  query?: string;
}

/** Browsers throttle history updates, so a scrub writes its step once it rests. */
const SETTLE_MS = 150;

function readHash(): Place {
  const fields = new URLSearchParams(location.hash.slice(1));
  const step = Number(fields.get("step"));
  const own = [...fields].filter(([name]) => !["view", "session", "step"].includes(name));
  return {
    query: String(new URLSearchParams(own)),
    view: VIEWS.find((view) => view === fields.get("view")) ?? (fields.has("outage") ? "wall" : "home"),
    session: fields.get("session") ?? undefined,
    step: Number.isInteger(step) && step > 0 ? step : undefined,
  };
}

interface Counts {
  /** How often the cursor was set, since asking for the same step again should bring it into view. */
  moves: number;
  /** How often the page has gone to another entry of the browser's history. */
  visits: number;
}

export const usePlace = create<Place & Counts>(() => ({ ...readHash(), moves: 0, visits: 0 }));

/** The address of a place, for a link. */
export function hrefOf({ view, session, step, query }: Place): string {
  const fields = new URLSearchParams({ view });
  if (session !== undefined) fields.set("session", session);
  if (step !== undefined) fields.set("step", String(step));
  return query ? `#${fields}&${query}` : `#${fields}`;
}

export const sessionHref = (session: string, step?: number): string => hrefOf({ view: "session", session, step });

let settling: ReturnType<typeof setTimeout> | undefined;

function writeHash(): void {
  clearTimeout(settling);
  settling = undefined;
  history.replaceState(history.state, "", hrefOf(usePlace.getState()));
}

export function go(change: Partial<Place>): void {
  writeHash();
  usePlace.setState(({ view, query, visits }) => ({
    query: (change.view ?? view) === view ? query : "",
    ...change,
    visits: visits + 1,
  }));
  history.pushState(null, "", hrefOf(usePlace.getState()));
}

export function showSession(session: string, step?: number): void {
  go({ view: "session", session, step });
}

/** Moves the cursor; `undefined` returns it to the tail. */
export function setStep(step: number | undefined): void {
  usePlace.setState(({ moves }) => ({ step, moves: moves + 1 }));
  clearTimeout(settling);
  settling = setTimeout(writeHash, SETTLE_MS);
}

/** Changes the view's own fields without adding to the history. */
export function setQuery(query: string): void {
  usePlace.setState({ query });
  clearTimeout(settling);
  settling = setTimeout(writeHash, SETTLE_MS);
}

// A link may be followed before the address has caught up, and Back must return to what was on screen.
addEventListener("click", () => settling !== undefined && writeHash(), true);
// `hashchange` comes a task later, and a timer that ran between the two would write the old place into the new entry.
addEventListener("popstate", () => usePlace.setState(({ visits }) => ({ ...readHash(), visits: visits + 1 })));
