import { Masker } from "../masking/masker.ts";
import { type Digest, maskQuotes } from "./digest.ts";
import { digestMaskerFor } from "./masker-for.ts";
import { type Session, summaryOf } from "./session.ts";

/** The masked digest of a session that was analysed with `keep: "text"`, such as one of dropped files. */
export async function digestOfOpen(session: Session): Promise<Digest> {
  const { usage, setbacks } = session;
  // Learning a session's secrets takes a second reading, which only its setbacks need.
  const masker = setbacks.length > 0 ? await digestMaskerFor(session) : new Masker();
  return { ...maskQuotes({ summary: summaryOf(session), setbacks }, masker), usage };
}
