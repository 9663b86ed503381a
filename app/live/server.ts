import { SERVER_MARK } from "../../src/live/protocol.ts";

/** Whether Driftwatch serves this page. On a static host it does not, and nothing should be asked of it. */
export const hasServer = document.querySelector(`meta[name="${SERVER_MARK}"]`) !== null;

const TOKEN_KEY = "driftwatch-token";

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

export const authorisation: Record<string, string> = hasServer ? { Authorization: `Bearer ${takeToken()}` } : {};

/** The server said no. The message is its own, and fit to show. */
export class ServerError extends Error {
  override name = "ServerError";
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** `fetch` with the token. Any status but success throws a `ServerError`. */
export async function serverFetch(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, { ...init, headers: { ...authorisation, ...init.headers } });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new ServerError(error ?? `The server answered ${response.status}.`, response.status);
}

/** Posts JSON. */
export function serverPost(path: string, body: unknown, init: RequestInit = {}): Promise<Response> {
  const headers = { "Content-Type": "application/json", ...init.headers };
  return serverFetch(path, { ...init, method: "POST", headers, body: JSON.stringify(body) });
}
