import type { Changes } from "../../src/live/protocol.ts";
import { ServerError, serverFetch } from "./server.ts";
import { useLive } from "./store.ts";

const RETRY_MS = 1000;

/** The fields of each server-sent event. `EventSource` is no use here, since it cannot send the token. */
async function* eventsOf(response: Response): AsyncGenerator<Map<string, string>> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let fields = new Map<string, string>();
  let line = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    for (const [at, piece] of chunk.value.split("\n").entries()) {
      if (at > 0 && line === "") {
        yield fields;
        fields = new Map();
      } else if (at > 0) fields.set(line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1).trimStart());
      line = at > 0 ? piece : line + piece;
    }
  }
}

/** Hands over the server's changes for as long as the page lives, resuming after any break. */
export function listen(onChanges: (changes: Changes) => void): void {
  let lastId = "";
  let connection: AbortController | undefined;
  // Browsers allow six connections to a server across all tabs, so of the hidden tabs only one keeps its stream.
  let onDuty = !("locks" in navigator);

  async function stayConnected(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const response = await serverFetch("/api/stream", { signal, headers: { "Last-Event-ID": lastId } });
        useLive.setState({ connection: "open" });
        for await (const event of eventsOf(response)) {
          onChanges(JSON.parse(event.get("data")!));
          lastId = event.get("id")!;
        }
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof ServerError && error.status === 401) return useLive.setState({ connection: "refused" });
        // A network failure is a TypeError. Anything else is a fault of ours.
        if (!(error instanceof TypeError || error instanceof ServerError)) reportError(error);
      }
      useLive.setState({ connection: "lost" });
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }

  function review(): void {
    if (document.hidden && !onDuty) {
      connection?.abort();
      connection = undefined;
    } else if (!connection) {
      connection = new AbortController();
      void stayConnected(connection.signal);
    }
  }

  useLive.setState({ connection: "connecting" });
  document.addEventListener("visibilitychange", review);
  review();
  void navigator.locks?.request("driftwatch-stream", () => {
    onDuty = true;
    review();
    return new Promise(() => {});
  });
}
