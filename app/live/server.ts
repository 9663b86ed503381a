import { SERVER_MARK } from "../../src/live/protocol.ts";
import { isAway, useLive } from "./store.ts";

/** Whether Driftwatch serves this page. On a static host it does not, and nothing should be asked of it. */
export const hasServer = document.querySelector(`meta[name="${SERVER_MARK}"]`) !== null;

const TOKEN_KEY = "driftwatch-token";
const RETRY_MS = 1000;

/** Moves the token from the address bar to local storage, which unlike a cookie is closed to other ports. */
function takeToken(): string {
  const url = new URL(location.href);
  const given = url.searchParams.get("token");
  if (given !== null) {
    localStorage.setItem(TOKEN_KEY, given);
    url.searchParams.delete("token");
    history.replaceState(history.state, "", url);
  }
  return localStorage.getItem(TOKEN_KEY) ?? "";
}

/** A header takes only ASCII, so what cannot be a token goes as a wrong one. */
export const bearer = (given: string): Record<string, string> => ({
  Authorization: `Bearer ${given.replace(/[^!-~]/g, "?")}`,
});

export const token = hasServer ? takeToken() : "";
export const authorisation = hasServer ? bearer(token) : {};

/** Starts the page afresh with another token, or with none. */
export function switchToken(given: string): void {
  localStorage.setItem(TOKEN_KEY, given);
  location.reload();
}

/** The server said no, or with status 0 did not answer. The message is fit to show. */
export class ServerError extends Error {
  override name = "ServerError";
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

const noAnswer = (): ServerError => new ServerError("The server is not answering.", 0);

export const pause = (): Promise<void> => new Promise((wake) => setTimeout(wake, RETRY_MS));

/** One `fetch` with the token. Anything but success throws a `ServerError`. */
export async function fetchOnce(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, { ...init, headers: { ...authorisation, ...init.headers } }).catch((error) => {
    throw error instanceof TypeError ? noAnswer() : error;
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  // A proxy answers in its own words for a server that is down.
  if (error === undefined && response.status >= 500) throw noAnswer();
  throw new ServerError(error ?? `The server answered ${response.status}.`, response.status);
}

/** Reads from the server, and waits while it is away: one notice says so for the whole page. */
export async function serverFetch(path: string, init: RequestInit = {}): Promise<Response> {
  for (; ; await pause()) {
    try {
      if (!isAway(useLive.getState())) return await fetchOnce(path, init);
    } catch (error) {
      if (!(error instanceof ServerError) || (error.status !== 0 && error.status !== 401)) throw error;
    }
  }
}

/** Posts JSON, once. It fails if the server is away, or is found to be before it has answered. */
export async function serverPost(path: string, body: unknown, init: RequestInit = {}): Promise<Response> {
  if (useLive.getState().connection === "lost") throw noAnswer();
  const headers = { "Content-Type": "application/json", ...init.headers };
  return new Promise((resolve, reject) => {
    const stop = useLive.subscribe(({ connection }) => {
      if (connection === "lost") reject(new ServerError("The server stopped answering. This may yet reach it.", 0));
    });
    fetchOnce(path, { ...init, method: "POST", headers, body: JSON.stringify(body) })
      .then(resolve, reject)
      .finally(stop);
  });
}
