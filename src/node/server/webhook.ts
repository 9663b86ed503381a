/** Posts the alerts in the store's outbox. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Alert } from "../../live/alerts.ts";
import { machineOf } from "../../live/forwarding.ts";
import { Masker } from "../../masking/masker.ts";
import { describeOutage, type Outage } from "../../runs/outages/outage.ts";
import { projectOf } from "../../session/project.ts";
import { isScripted } from "../../session/session.ts";
import { messageOf } from "../../trace/input-error.ts";
import type { Json } from "../../trace/json.ts";
import type { ClaimedAlert, DataStore } from "../store/store.ts";

const CHECK_MS = 500;
const TIMEOUT_MS = 10_000;
/** A claim outlasts its post. If the server dies meanwhile, the alert is due again when the claim runs out. */
const CLAIM_MS = TIMEOUT_MS + 2000;
const POSTS_AT_ONCE = 8;
/** The pause after a failed post doubles from the first to the longest. An alert is never given up. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

/** `text` is what Slack and its imitators show. They read `<…>` as a link or a mention, and `&` as an escape. */
const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function payloadOf(
  id: string,
  { state, reason, session }: Alert,
  masker: Masker | undefined,
  publicUrl?: string,
): Json {
  // With no masker, nothing that quotes the trace is sent.
  const [task, project, why = state] = [session.title, projectOf(session), reason].map(
    (text) => text && masker?.clipped(text),
  );
  const machine = machineOf(session);
  const sender = isScripted(session) ? "Driftwatch, on a scripted example" : "Driftwatch";
  const text = `${sender}: ${why}. ${[machine, project, task].filter(Boolean).join(": ")}`.trim();
  // A key can hold a home folder or a secret. Then the link leads to the wall.
  const isPlain = masker?.text(session.key) === session.key;
  const place = new URLSearchParams(isPlain ? { view: "session", session: session.key } : { view: "wall" });
  const link = publicUrl && `${publicUrl}/#${place}`;
  return {
    version: 1,
    id,
    text: escaped(link ? `${text} ${link}` : text),
    link,
    machine,
    state,
    reason: why,
    task,
    project,
    session: (masker ?? new Masker()).clipped(session.id),
    step: session.steps,
  };
}

/** `origin` is where people reach the page. */
export function outagePayloadOf(id: string, outage: Outage, origin: string): Json {
  const masker = new Masker();
  const mask = (text: string): string => masker.clipped(text);
  const [service, reason] = [mask(outage.service), mask(describeOutage(outage))];
  const link = `${origin}/#outage=${outage.id}`;
  return {
    version: 1,
    id,
    text: escaped(`Driftwatch: ${[service, reason].filter(Boolean).join(": ")}. ${link}`),
    state: outage.clearedAt === undefined ? "outage" : "cleared",
    reason,
    outage: outage.id,
    service,
    versions: outage.versions.filter(Boolean).map(mask),
    sessions: outage.sessions,
    since: new Date(outage.since).toISOString(),
    link,
  };
}

/** Gives the reason if the post failed. */
function post(url: string, { id, body }: ClaimedAlert): Promise<string | undefined> {
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Idempotency-Key": id },
    body: JSON.stringify(body),
    // Trace text goes to the address that the user gave, and to no other.
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).then(
    (response) => {
      // The status is all that counts, so the rest of the answer may fail.
      void Promise.allSettled([response.body?.cancel()]);
      return response.ok ? undefined : `it answered ${response.status}`;
    },
    (error: Error) => messageOf(error.cause ?? error),
  );
}

/** Posts what is due, for as long as the server runs. Calling the result makes it look at once. */
export function deliverAlerts(url: string, store: DataStore, onError: (error: unknown) => void): () => void {
  let [busy, lastFailure] = [false, ""];

  async function deliver(alert: ClaimedAlert): Promise<boolean> {
    const failure = await post(url, alert);
    // The address is left out, since a webhook's is a secret.
    if (failure && failure !== lastFailure) console.error(`driftwatch: the webhook failed (${failure}); trying again.`);
    lastFailure = failure ?? "";
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** (alert.attempts - 1), LONGEST_PAUSE_MS);
    const retryAt = failure === undefined ? undefined : Date.now() + pause;
    // Nothing more is claimed until this is written, or a full disk would have the alert posted again and again.
    for (; ; await sleep(CHECK_MS, undefined, { ref: false })) {
      try {
        await store.write((writer) => writer.settleAlert(alert.id, retryAt));
        return failure === undefined;
      } catch (error) {
        onError(error);
      }
    }
  }

  async function drain(): Promise<void> {
    while (await store.hasDueAlert(Date.now())) {
      const claimed = await store.write((writer) =>
        writer.claimAlerts(Date.now(), Date.now() + CLAIM_MS, POSTS_AT_ONCE),
      );
      // A webhook that takes nothing is left in peace until the next check.
      if (!(await Promise.all(claimed.map(deliver))).includes(true)) return;
    }
  }

  const look = (): void => {
    if (busy) return;
    busy = true;
    void drain()
      .catch(onError)
      .finally(() => {
        busy = false;
      });
  };
  setInterval(look, CHECK_MS).unref();
  return look;
}
