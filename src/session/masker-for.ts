import { Masker } from "../masking/masker.ts";
import { readEntries, type StoredStep } from "./queries/text.ts";
import type { Session } from "./session.ts";

/** A long reading pauses this often, so that a worker or a server can answer others meanwhile. */
const SLICE_MS = 40;

/**
 * A masker that knows every secret of a session that was analysed with `keep: "text"`. A password can stand alone in a
 * prompt long before a command shows what it is, so the whole session is read.
 *
 * @example (await maskerFor(session)).clipped(incident.finding)
 */
export function maskerFor(session: Session, signal?: AbortSignal): Promise<Masker> {
  return learnFrom(session, (masker, step) => masker.learnStep(step), signal);
}

/** A masker for a digest, which quotes no output. It knows what `EntryCollector` learns for a stored one. */
export function digestMaskerFor(session: Session): Promise<Masker> {
  return learnFrom(session, (masker, step) => {
    masker.skim(step.input);
    masker.skimResult(step);
    for (const text of [step.command ?? step.label, step.error]) masker.learn(text);
    for (const { text, thinking } of step.words) if (!thinking) masker.learn(text);
  });
}

async function learnFrom(
  session: Session,
  learnStep: (masker: Masker, step: StoredStep) => void,
  signal?: AbortSignal,
): Promise<Masker> {
  const masker = new Masker();
  masker.learn(session.cwd);
  let pauseAt = performance.now() + SLICE_MS;
  for await (const entry of readEntries(session)) {
    if (performance.now() > pauseAt) {
      await new Promise((resume) => setTimeout(resume));
      pauseAt = performance.now() + SLICE_MS;
    }
    signal?.throwIfAborted();
    if (entry.type === "step") learnStep(masker, entry.step);
    else masker.learn({ text: entry.text, data: entry.note.data });
  }
  return masker;
}
