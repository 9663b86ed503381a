import { EventSourceParserStream } from "eventsource-parser/stream";
import { HEARTBEAT_MS, type WallChanges } from "../../src/live/protocol.ts";
import { fetchOnce, pause, ServerError } from "./server.ts";
import { changeSessions, useLive } from "./store.ts";

/** A server that sends nothing for this long hangs, or the network has gone. */
const SILENCE_MS = 2.5 * HEARTBEAT_MS;

function refused(): void {
  useLive.setState({ connection: "refused", lostAt: undefined, caller: undefined, unread: 0, stored: 0, outages: [] });
  changeSessions([], ({ following }) => following?.by === "server");
}

/** Hands over the server's changes for as long as the page lives, resuming after any break. */
export function listen(onChanges: (changes: WallChanges) => void): void {
  let lastId = "";
  let connection: AbortController | undefined;
  // Browsers allow six connections to a server across all tabs, so of the hidden tabs only one keeps its stream.
  let onDuty = !("locks" in navigator);

  async function follow(signal: AbortSignal, onSign: () => void): Promise<void> {
    const [me, response] = await Promise.all([
      fetchOnce("/api/me", { signal }),
      // `EventSource` is no use here, since it cannot send the token.
      fetchOnce("/api/stream", { signal, headers: { "Last-Event-ID": lastId } }),
    ]);
    useLive.setState({ connection: "open", lostAt: undefined, caller: await me.json() });
    const events = response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    for (let event = await events.read(); !event.done; event = await events.read()) {
      onChanges(JSON.parse(event.value.data));
      lastId = event.value.id!;
      onSign();
    }
  }

  async function stayConnected(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const attempt = new AbortController();
      let [signs, watchdog] = [0, 0];
      const onSign = (): void => {
        signs += 1;
        clearTimeout(watchdog);
        watchdog = window.setTimeout(() => attempt.abort(), SILENCE_MS);
      };
      onSign();
      const error = await follow(AbortSignal.any([signal, attempt.signal]), onSign).catch((error: unknown) => error);
      const wasSilent = attempt.signal.aborted;
      attempt.abort();
      if (signal.aborted) return;
      if (error instanceof ServerError && (error.status === 401 || error.status === 403)) return refused();
      // A network failure is a TypeError. Anything else is a fault of ours.
      if (error && !wasSilent && !(error instanceof TypeError || error instanceof ServerError)) reportError(error);
      // A stream that worked and was cut may just have lost its token, or one node of several. The next try tells.
      if (wasSilent || signs === 1) useLive.setState(({ lostAt = Date.now() }) => ({ connection: "lost", lostAt }));
      await pause();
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
